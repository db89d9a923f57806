/** Where a newest-first list left off: rows come in order of time, then id. */
export interface Place {
  time: Date;
  id: string;
}

export interface PageRequest<Cursor = Place> {
  limit: number;
  cursor?: Cursor | undefined;
  oldestFirst?: boolean | undefined;
}

export interface Page<Row> {
  rows: Row[];
  hasMore: boolean;
  /** Where to go on from, if rows after the last of these were examined and left out. */
  last?: { createdAt: Date; _id: string } | undefined;
}
