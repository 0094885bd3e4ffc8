// Charts. Their figures are also on the page as text.

import type { VNode } from "preact";
import { number, shortNumber } from "../format";

/** Parts of a whole, by colour. */
export const Bar = ({ parts }: { parts: Record<string, number> }): VNode => (
  <div class="bar" aria-hidden="true">
    {Object.entries(parts).map(([colour, size]) => size > 0 && <span key={colour} class={colour} style={{ flexGrow: size }} />)}
  </div>
);

export interface Column {
  from: number;
  to: number;
  value: number;
  /** Shown when it is pointed at. */
  note?: string;
}

interface Props {
  title: string;
  colour: string;
  columns: Column[];
  from: number;
  to: number;
  ends: [string, string];
  onChoose?: (column: Column) => void;
}

/** A round number that is no less than `value`. */
function scaleFor(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return Math.max(Math.ceil(value / unit) * unit, 1);
}

export function TimeChart({ title, colour, columns, from, to, ends, onChoose }: Props): VNode {
  const peak = Math.max(0, ...columns.map(({ value }) => value));
  const [top, x] = [scaleFor(peak), (time: number): number => (100 * Math.max(time - from, 0)) / (to - from)];
  return (
    <figure class={`chart ${colour}`}>
      <figcaption>{title}</figcaption>
      <div class="scale" aria-hidden="true">
        <span>{shortNumber(top)}</span>
        <span>0</span>
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={`${title}: at most ${number(peak)}`}>
        {columns.map((column) => {
          const height = column.value > 0 ? Math.max((100 * column.value) / top, 1.5) : 0;
          return (
            <rect
              key={column.from}
              x={x(column.from)}
              width={(x(column.to) - x(column.from)) * 0.82}
              y={100 - height}
              height={height}
              onClick={() => onChoose?.(column)}
            >
              {column.note && <title>{column.note}</title>}
            </rect>
          );
        })}
      </svg>
      <div class="ends">
        <span>{ends[0]}</span>
        <span>{ends[1]}</span>
      </div>
    </figure>
  );
}
