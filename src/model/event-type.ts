/** An entry of the operator's catalogue. */
export interface EventType {
  _id: string;
  description: string;
  /** JSON text, as it was given. */
  example: string | null;
  /** A JSON Schema of its events' data, as JSON text. */
  schema?: string | null;
  deprecated?: boolean;
  createdAt: Date;
}
