import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../shared";
import type { Similar } from "../types";
import type { Session } from "./session";

export function SimilarDialog({ session, places }: { session: Session; places: Similar[] }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [ticked, setTicked] = useState(places.map((place) => place.alike && place.text === session.name));
  const chosen = places.filter((_, number) => ticked[number]);
  useLayoutEffect(() => dialog.current!.showModal(), []);

  function finish() {
    const wanted = dialog.current!.returnValue === "apply" ? chosen : [];
    session.do(() => {
      session.select(session.selected);
      return session.editSimilar(wanted);
    });
  }

  return (
    <dialog ref={dialog} aria-labelledby="similar" onClose={finish}>
      <h2 id="similar">Similar places</h2>
      <p class="note">
        {places.length
          ? "A model has another value here. Places in this text with the same neighbour are ticked. In each text, one undo takes all back."
          : "There are none. Correct or accept a value first: this finds where a model has another for the same sign or word."}
      </p>
      <div class="scrolling">
        <table class="concordance">
          <tbody>
            {places.map((place, number) => (
              <tr>
                <th scope="row">
                  <label>
                    <input
                      type="checkbox"
                      checked={ticked[number]}
                      onChange={() => setTicked(ticked.with(number, !ticked[number]))}
                    />
                    {place.text === session.name ? place.label : `${place.text} ${place.label}`}
                  </label>
                </th>
                <td class="left">{place.left}</td>
                <td>
                  <mark>{place.match}</mark>
                  {place.right}
                </td>
                <td class="note">
                  {place.now} → {place.then}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="controls">
        {places.length > 0 && (
          <>
            <button
              class="primary"
              autofocus
              disabled={!chosen.length}
              onClick={() => dialog.current!.close("apply")}
            >
              Apply to {counted(chosen.length, "place")}
            </button>
            <button onClick={() => setTicked(places.map(() => chosen.length < places.length))}>
              {chosen.length < places.length ? "Tick all" : "Tick none"}
            </button>
          </>
        )}
        <button onClick={() => dialog.current!.close()}>Cancel</button>
      </div>
    </dialog>
  );
}
