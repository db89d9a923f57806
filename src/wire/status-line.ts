import type { Socket } from 'node:net';

/** Past either bound, interim answers go to undici as they are. */
const MAX_INTERIM_ANSWERS = 100;
const MAX_INTERIM_BYTES = 4096;
const STATUS_LINE = /^[\r\n]*HTTP\/1\.[01] +([1-9]\d\d)\s/;
/** Enough to hold a status line up to its code, after a stray empty line or two. */
const STATUS_LINE_BYTES = 24;
const WHOLE_HEAD = /^[\r\n]*HTTP.*?\n\r?\n/s;
const NOTHING = Buffer.alloc(0);

/** 101 is left out: what follows it is not HTTP. */
const isInterim = (status: number) => status < 200 && status !== 101;

/**
 * Reads the start of each answer before undici does, which is stricter than receivers are. undici takes an unasked
 * `100 Continue` for an error, so interim answers are dropped here. It also gives no status if it dislikes one of the
 * headers, so the status is noted here.
 */
export class StatusLineReader {
  /** Of the latest request's final answer, once its status line has come. */
  status: number | null = null;
  /** Bytes that are kept from undici until it is clear what they are. Undefined when no answer is awaited. */
  #unread: Buffer | undefined;
  #dropped = 0;

  attachTo(socket: Socket): void {
    const read = socket.read.bind(socket);
    socket.read = (size) => {
      for (;;) {
        const chunk: Buffer | null = read(size);
        if (chunk === null || !this.#unread) return chunk;
        const passed = this.#take(this.#unread.length > 0 ? Buffer.concat([this.#unread, chunk]) : chunk);
        if (passed) return passed;
      }
    };
  }

  /** To be called just before a request is written, so that nothing which came earlier counts as its answer. */
  expectAnswer(): void {
    this.status = null;
    this.#unread = NOTHING;
    this.#dropped = 0;
  }

  /** Gives what undici is to read, or undefined while more bytes are needed. */
  #take(received: Buffer): Buffer | undefined {
    let bytes = received;
    while (this.#dropped < MAX_INTERIM_ANSWERS) {
      const start = bytes.toString('latin1', 0, STATUS_LINE_BYTES);
      const status = Number(STATUS_LINE.exec(start)?.[1]);
      if (!isInterim(status)) {
        if (status >= 200) this.status = status;
        else if (start.length < STATUS_LINE_BYTES && !start.trimStart().includes('\n')) return this.#keep(bytes);
        break;
      }
      const head = WHOLE_HEAD.exec(bytes.toString('latin1', 0, MAX_INTERIM_BYTES))?.[0];
      if (!head) {
        if (bytes.length < MAX_INTERIM_BYTES) return this.#keep(bytes);
        break;
      }
      this.#dropped++;
      bytes = bytes.subarray(head.length);
    }
    this.#unread = undefined;
    return bytes;
  }

  #keep(bytes: Buffer): undefined {
    this.#unread = bytes;
  }
}
