/**
 * Routes that need no key take no input, so callers share the answer that is under way. That bounds their work
 * without a refusal, which would let a stranger's flood fail the health probes.
 */
export class PublicReplies {
  readonly #replies = new Map<string, Promise<Buffer>>();

  get({ name, constant }: { name: string; constant?: boolean }, answer: () => Promise<Buffer>): Promise<Buffer> {
    let reply = this.#replies.get(name);
    if (!reply) {
      reply = answer();
      this.#replies.set(name, reply);
      const forget = () => this.#replies.delete(name);
      reply.then(constant ? undefined : forget, forget);
    }
    return reply;
  }
}
