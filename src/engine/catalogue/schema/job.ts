/** What passes between the service and a thread that checks data against schemas. */

/** One account's turn on a thread. */
export interface Turn {
  schemas: string[];
  /** `schema` is a place in `schemas`. Without `json`, only the schema is checked. */
  checks: { schema: number; json: string | undefined }[];
  /** The longest that one check may run. */
  limitMs: number;
}

export type Verdict =
  | { is: 'fit' }
  | { is: 'misfit'; path: (string | number)[]; problem: string }
  | { is: 'bad schema'; problem: string }
  | { is: 'late' };
