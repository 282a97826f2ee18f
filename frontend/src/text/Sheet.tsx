import { memo } from "preact/compat";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Row, WordView } from "../types";
import { wordKey, type Mode } from "./items";
import { ReadingRow, SignRow, SpellingRow } from "./rows";
import type { Session } from "./session";
import { TreeRow } from "./Tree";

// Rows are drawn a few at a time as they come near the window. Until then, a block has about this height.
const BLOCK = 4;
const ROW_HEIGHTS: Partial<Record<Mode, number>> = { signs: 150, trees: 440, reading: 200, spelling: 60 };
const ROWS = { signs: SignRow, trees: TreeRow, reading: ReadingRow, spelling: SpellingRow };
const NONE = new Set<string>();

interface BlockProps {
  rows: Row[];
  mode: keyof typeof ROWS;
  selected: string | null;
  selectedRow: number | null;
  changed: Set<string>;
  reattach: (word: WordView, head: number) => void;
}

function isSame(old: BlockProps, now: BlockProps): boolean {
  const hasSameRows = old.rows.length === now.rows.length && old.rows.every((row, n) => row === now.rows[n]);
  return hasSameRows && old.selected === now.selected && old.changed === now.changed;
}

const Block = memo(({ rows, mode, selected, selectedRow, changed, reattach }: BlockProps) => {
  const element = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(rows[0]!.number < 2 * BLOCK);
  const height = useRef(rows.length * ROW_HEIGHTS[mode]!);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect } = entries.at(-1)!;
        height.current = boundingClientRect.height;
        setNear(isIntersecting);
      },
      { rootMargin: "100% 0px" },
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);
  const Shown = ROWS[mode];
  const isDrawn = isNear || selected !== null;
  return (
    <div ref={element} style={{ height: isDrawn ? "" : `${height.current}px` }}>
      {isDrawn &&
        rows.map((row) => (
          <div
            class="row"
            key={row.number}
            role="group"
            aria-label={`${mode === "signs" ? "Line" : "Sentence"} ${row.label}`}
          >
            <span class="label" aria-hidden="true">
              {row.label}
            </span>
            <Shown {...{ row, changed, reattach }} selected={row.number === selectedRow ? selected : null} />
          </div>
        ))}
    </div>
  );
}, isSame);

export function Sheet({ session, mode }: { session: Session; mode: keyof typeof ROWS }) {
  const { selected, focusRequests } = session;
  const view = session.view!;
  const element = useRef<HTMLDivElement>(null);
  const blocks = useMemo(
    () =>
      Array.from({ length: Math.ceil(view.count / BLOCK) }, (_, n) =>
        view.rows.slice(n * BLOCK, (n + 1) * BLOCK),
      ),
    [view],
  );
  const changedBlocks = useMemo(
    () =>
      new Set(session.items.filter((i) => session.changed.has(i.key)).map((i) => Math.floor(i.row / BLOCK))),
    [view, session.changed],
  );

  useLayoutEffect(() => {
    const spot =
      selected && element.current!.querySelector<HTMLElement>(`button[data-key="${selected.key}"]`);
    spot?.focus({ preventScroll: true });
    const node = selected && element.current!.querySelector(`g[data-key="${selected.key}"]`);
    (node ?? spot)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [focusRequests]);

  function onClick(event: MouseEvent) {
    const key = (event.target as Element).closest<HTMLElement>("[data-key]")?.dataset.key;
    if (key) session.do(() => session.selectKey(key));
  }

  function reattach(word: WordView, head: number) {
    session.do(() => {
      session.selectKey(wordKey(word));
      return session.editHere("head", `${head}`);
    });
  }

  return (
    <div
      ref={element}
      class="sheet"
      lang={view.language ?? undefined}
      role="group"
      aria-label="The text"
      tabIndex={selected ? -1 : 0}
      onClick={onClick}
      onKeyUp={(event) => event.key === "Tab" && !selected && session.do(() => session.step(1))}
    >
      {blocks.map((rows, number) => {
        const isHere = selected !== null && Math.floor(selected.row / BLOCK) === number;
        return (
          <Block
            key={number}
            {...{ rows, mode, reattach }}
            selected={isHere ? selected.key : null}
            selectedRow={isHere ? selected.row : null}
            changed={changedBlocks.has(number) ? session.changed : NONE}
          />
        );
      })}
    </div>
  );
}
