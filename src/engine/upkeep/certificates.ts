import { clock } from '../../model/clock.ts';
import { nextTlsNotice, noticeTimeOf } from '../../model/credentials.ts';
import { newNotices } from '../../model/notice.ts';
import type { Store } from '../../store/store.ts';

const PAGE = 100;

/** Gives notice of each certificate that expires within 14 days, once. */
export async function noticeExpiringCertificates(
  { store, notices }: { store: Store; notices: { relaySoon(): void } },
  now = clock.date(),
) {
  const { acrossAccounts, table } = store.endpoints;
  if ((await acrossAccounts.due('tlsNoticeAt', now, 1)).length === 0) return;
  await store.transaction(async (tx) => {
    const writes = (await acrossAccounts.due('tlsNoticeAt', now, PAGE, tx)).flatMap((endpoint) => {
      const expiring = (['cert', 'ca'] as const).flatMap((certificate) => {
        const facts = endpoint.tls?.[certificate];
        const isDue = facts && noticeTimeOf(facts) <= now && noticeTimeOf(facts) >= (endpoint.tlsNoticeAt as Date);
        return isDue
          ? newNotices(endpoint, ['endpoint.certificate_expiring'], {
              certificate,
              subject: facts.subject,
              expires_at: facts.expiresAt,
            })
          : [];
      });
      const later = table.updateOfIds([endpoint._id], { $set: { tlsNoticeAt: nextTlsNotice(endpoint.tls, now) } });
      return [later, ...expiring.map((notice) => store.notices.table.insertion(notice))];
    });
    await store.writeAll(writes, tx);
  });
  notices.relaySoon();
}
