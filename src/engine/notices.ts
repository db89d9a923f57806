import { type Account, OPERATOR_ACCOUNT } from '../model/account.ts';
import type { Endpoint } from '../model/endpoint.ts';
import { type NoticeType, newNotices } from '../model/notice.ts';
import { found } from '../model/refusal.ts';
import type { Store } from '../store/store.ts';
import type { Tx } from '../store/transaction.ts';
import type { Publisher } from './publish/publisher.ts';
import type { Background } from './support/background.ts';
import { oneAtATime } from './support/batcher.ts';
import type { RecentReads } from './support/recent-reads.ts';

const PAGE = 500;

interface Dependencies {
  store: Store;
  recent: { accounts: RecentReads<Account> };
  publisher: Publisher;
  background: Background;
}

/** Notices commit with the change that they tell of, and are published to `_operator` afterwards. */
export class NoticeRelay {
  readonly relay = oneAtATime(() => this.#relay());

  constructor(private readonly parts: Dependencies) {}

  async store(endpoint: Endpoint, types: NoticeType[], details: Record<string, unknown>, tx: Tx): Promise<void> {
    const notices = newNotices(endpoint, types, details);
    if (notices.length > 0) await this.parts.store.notices.insert(notices, tx);
  }

  relaySoon(): void {
    this.parts.background.run('relaying notices', this.relay());
  }

  async #relay(): Promise<void> {
    const { store, recent, publisher } = this.parts;
    for (
      let notices = await store.notices.oldest(PAGE);
      notices.length > 0;
      notices = await store.notices.oldest(PAGE)
    ) {
      const operator = found(await recent.accounts.get(OPERATOR_ACCOUNT), 'account');
      const events = notices.map(({ _id, type, data, createdAt }) => ({
        type,
        data: Buffer.from(JSON.stringify(data)),
        occurred_at: createdAt.toISOString(),
        idempotency_key: `notice:${_id}`,
      }));
      await publisher.publish(operator, { events, batch: true });
      await store.notices.remove(notices);
    }
  }
}
