import { hierarchy, tree } from "d3-hierarchy";
import { useMemo, useRef, useState } from "preact/hooks";
import { saveFile } from "../api";
import type { WordView } from "../types";
import { isUnsure, subtree, wordKey, wordsOf } from "./items";
import { RunningText, trust, type RowProps } from "./rows";

const LEVEL = 68;
const MARGIN = 16;
const DRAG_FROM = 5;

interface Branch {
  word: WordView | null;
  children: Branch[];
}

const widthOf = (word: WordView | null) =>
  Math.max(9 * (word?.form.length ?? 4), 7.6 * (word?.relation?.length ?? 0)) + 16;

function layOut(words: WordView[]) {
  const root: Branch = { word: null, children: [] };
  const branches = words.map((word): Branch => ({ word, children: [] }));
  for (const branch of branches) {
    const { head } = branch.word!;
    // A treebank may have a cycle of its own; its words hang from the root until one is moved.
    const isInCycle = head && subtree(words, branch.word!).has(head);
    ((head && !isInCycle && branches[head - 1]) || root).children.push(branch);
  }
  // Ellipsis nodes are numbered last, but stand where their first dependent does.
  const position = ({ word, children }: Branch): number =>
    children[0] && /^\[\d+\]$/.test(word!.form) ? position(children[0]) : word!.index;
  for (const branch of [root, ...branches]) branch.children.sort((a, b) => position(a) - position(b));
  const nodes = tree<Branch>()
    .nodeSize([1, LEVEL])
    .separation(
      (a, b) => (widthOf(a.data.word) + widthOf(b.data.word)) / 2 + (a.parent === b.parent ? 4 : 14),
    )(hierarchy(root))
    .descendants();
  const left = Math.min(...nodes.map((node) => node.x - widthOf(node.data.word) / 2)) - MARGIN;
  const right = Math.max(...nodes.map((node) => node.x + widthOf(node.data.word) / 2)) + MARGIN;
  return { nodes, left, width: right - left, height: nodes.at(-1)!.y + 46 };
}

/** Colours and sizes are attributes, so that the file needs no style sheet. */
function exportTree(svg: SVGSVGElement, name: string, hasGuesses: boolean) {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  copy.removeAttribute("aria-hidden");
  for (const part of copy.querySelectorAll("rect")) part.remove();
  if (hasGuesses) {
    const { x, y, width, height } = svg.viewBox.baseVal;
    const note = copy.appendChild(document.createElementNS(svg.namespaceURI, "text"));
    note.textContent = "Thin lines: a model's guesses. Dashed: unsure.";
    const size = { width: Math.max(width, 260), height: height + 20 };
    const place = { x: x + 4, y: y + height + 12, "font-size": 11, "text-anchor": "start" };
    for (const [key, value] of Object.entries(place)) note.setAttribute(key, `${value}`);
    for (const [key, value] of Object.entries(size)) copy.setAttribute(key, `${value}`);
    copy.setAttribute("viewBox", `${x} ${y} ${size.width} ${size.height}`);
  }
  saveFile(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }), `${name}.svg`);
}

interface Drag {
  word: WordView;
  from: [number, number];
  to: DOMPoint | null;
  target: number | null;
}

export function TreeRow(props: RowProps & { reattach: (word: WordView, head: number) => void }) {
  const { row, selected, changed, reattach } = props;
  const words = useMemo(() => wordsOf(row), [row]);
  const { nodes, left, width, height } = useMemo(() => layOut(words), [words]);
  const [drag, setDrag] = useState<Drag | null>(null);
  const svg = useRef<SVGSVGElement>(null);
  const barred = drag?.to ? subtree(words, drag.word) : null;
  const dragged = nodes.find((node) => node.data.word === drag?.word);

  function targetOf({ clientX, clientY }: PointerEvent): number | null {
    const number = document.elementFromPoint(clientX, clientY)?.closest<SVGGElement>("[data-number]");
    return number && svg.current!.contains(number) ? Number(number.dataset.number) : null;
  }

  function move(event: PointerEvent) {
    if (!drag) return;
    if (!drag.to && Math.hypot(event.clientX - drag.from[0], event.clientY - drag.from[1]) < DRAG_FROM)
      return;
    svg.current!.setPointerCapture(event.pointerId);
    const to = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      svg.current!.getScreenCTM()!.inverse(),
    );
    setDrag({ ...drag, to, target: targetOf(event) });
  }

  function release(event: PointerEvent) {
    const target = targetOf(event);
    if (drag && target !== null && target !== drag.word.index + 1) reattach(drag.word, target);
    setDrag(null);
  }

  return (
    <div class="parsed">
      <RunningText row={row} selected={selected} changed={changed} />
      <div class="tree">
        <svg
          ref={svg}
          viewBox={`${left} -24 ${width} ${height}`}
          width={width}
          height={height}
          font-family="'Gentium Plus', serif"
          text-anchor="middle"
          fill="currentColor"
          aria-hidden="true"
          onPointerMove={move}
          onPointerUp={release}
          onPointerCancel={() => setDrag(null)}
        >
          {nodes.map(({ x, y, parent, data: { word } }) =>
            parent && word && word.head !== null ? (
              <path
                class={trust(word.sure)}
                d={`M${parent.x} ${parent.y + 9}L${x} ${y - 31}`}
                stroke="currentColor"
                stroke-width={word.sure === null ? 1.7 : 0.7}
                stroke-dasharray={isUnsure(word) ? "4 3" : undefined}
              />
            ) : null,
          )}
          {nodes.map(({ x, y, data: { word } }) => {
            const number = word ? word.index + 1 : 0;
            const key = word && wordKey(word);
            const states = [
              word ? trust(word.sure) : "root",
              key && key === selected && "selected",
              key && changed.has(key) && "changed",
              barred?.has(number) ? "barred" : barred && drag?.target === number && "target",
            ];
            return (
              <g
                class={["node", ...states].filter(Boolean).join(" ")}
                transform={`translate(${x} ${y})`}
                data-number={number}
                data-key={key ?? undefined}
                onPointerDown={(e) =>
                  word && setDrag({ word, from: [e.clientX, e.clientY], to: null, target: null })
                }
              >
                <rect
                  x={-widthOf(word) / 2 + 2}
                  y={word ? -30 : -18}
                  width={widthOf(word) - 4}
                  height={word ? 38 : 26}
                  rx={3}
                />
                <text class="relation" y={-18} font-size={11.5} letter-spacing={0.4}>
                  {word?.relation}
                </text>
                <text y={1} font-size={word ? 18 : 14} font-style={word ? undefined : "italic"}>
                  {word?.form ?? "root"}
                </text>
              </g>
            );
          })}
          {drag?.to && dragged && (
            <path class="thread" d={`M${dragged.x} ${dragged.y - 30}L${drag.to.x} ${drag.to.y}`} />
          )}
        </svg>
      </div>
      <button
        class="quiet save-tree"
        tabIndex={selected ? 0 : -1}
        onClick={() =>
          exportTree(
            svg.current!,
            `sentence-${row.label}`,
            words.some((word) => word.sure !== null),
          )
        }
      >
        Save as SVG
      </button>
    </div>
  );
}
