import { isPattern, typeMatcher } from './type-pattern.ts';

interface Entry<Subscriber> {
  matches(type: string): boolean;
  subscribers: Subscriber[];
}

/**
 * Finds who wants an event type without trying every pattern. Each pattern is filed under one of the pieces of text
 * between its stars, and is tried only on types that contain that piece.
 */
export class TypeIndex<Subscriber> {
  readonly #byText = new Map<string, Entry<Subscriber>>();
  readonly #byPiece = new Map<string, Entry<Subscriber>[]>();
  readonly #pieceLengths = new Set<number>();

  /** `events` holds types and patterns. Null stands for all. */
  add(subscriber: Subscriber, events: string[] | null): void {
    for (const text of events ?? ['*']) (this.#byText.get(text) ?? this.#file(text)).subscribers.push(subscriber);
  }

  #file(text: string): Entry<Subscriber> {
    const entry = { matches: typeMatcher(text), subscribers: [] };
    this.#byText.set(text, entry);
    if (!isPattern(text)) return entry;
    const crowdAt = (piece: string) => this.#byPiece.get(piece)?.length ?? 0;
    const [piece = ''] = text
      .split('*')
      .filter(Boolean)
      .sort((one, other) => crowdAt(one) - crowdAt(other) || other.length - one.length);
    if (!this.#byPiece.get(piece)?.push(entry)) this.#byPiece.set(piece, [entry]);
    this.#pieceLengths.add(piece.length);
    return entry;
  }

  /** `steps` tells how much work it was. */
  find(type: string): { subscribers: Set<Subscriber>; steps: number } {
    const pieces = new Set<string>();
    for (const length of this.#pieceLengths)
      for (let from = 0; from + length <= type.length; from++) pieces.add(type.slice(from, from + length));
    const subscribers = new Set(this.#byText.get(type)?.subscribers);
    let steps = pieces.size;
    for (const piece of pieces) {
      for (const entry of this.#byPiece.get(piece) ?? []) {
        steps++;
        if (!entry.matches(type)) continue;
        steps += entry.subscribers.length;
        for (const subscriber of entry.subscribers) subscribers.add(subscriber);
      }
    }
    return { subscribers, steps };
  }
}
