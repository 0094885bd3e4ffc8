// Tables, whose rows become cards on a phone.

import type { ComponentChildren, VNode } from "preact";
import { number } from "../format";

export interface Column<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  kind?: "number" | "buttons";
}

export const numbers = <Key extends string>(title: string, key: Key): Column<Record<Key, number>> => ({
  title,
  kind: "number",
  cell: (row) => number(row[key]),
});

interface Props<T> {
  rows: T[];
  keyOf: (row: T, index: number) => string | number;
  /** The first one heads its row. */
  columns: (Column<T> | false)[];
  empty: string;
}

export function Table<T>({ rows, keyOf, columns, empty }: Props<T>): VNode {
  if (rows.length === 0) return <p class="empty">{empty}</p>;
  const shown = columns.filter((column) => column !== false);
  return (
    <table>
      <thead>
        <tr>
          {shown.map(({ title, kind }) => (
            <th key={title} scope="col" class={kind}>
              <span>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf(row, index)}>
            {shown.map(({ title, cell, kind }, place) =>
              place === 0 ? (
                <th key={title} scope="row">
                  {cell(row)}
                </th>
              ) : (
                <td key={title} class={kind} data-label={title}>
                  {cell(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
