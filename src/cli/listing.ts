import type { ApiOptions } from './connect.ts';
import { note, printJson, printTable } from './output.ts';

export interface ListOptions extends ApiOptions {
  limit: number;
}

const LARGEST_PAGE = 1000;

/** One more than is shown, which tells whether there are more. */
export const pageSize = ({ limit }: ListOptions) => Math.min(limit + 1, LARGEST_PAGE);

export async function printList<Row>(
  options: ListOptions,
  rows: AsyncIterable<Row>,
  columns: Record<string, (row: Row) => string | number | null>,
  first: 'newest' | 'oldest' = 'newest',
): Promise<void> {
  const table = [];
  let count = 0;
  for await (const row of rows) {
    if (++count > options.limit) break;
    if (options.json) printJson(row);
    else table.push(Object.values(columns).map((cell) => cell(row)));
  }
  if (table.length > 0) printTable([Object.keys(columns), ...table]);
  if (count === 0) note('None.');
  if (count > options.limit) note(`These are the ${first} ${options.limit}. Raise --limit for more.`);
}
