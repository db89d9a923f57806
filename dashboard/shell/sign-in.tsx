import { useEffect } from 'preact/hooks';
import { Notice } from '../ui/notice.tsx';
import { brand, Wordmark } from './brand.tsx';
import { UnsavedDraft } from './drafts.tsx';
import { isFramed } from './use-key.ts';

export function SignIn({ reason, onKey }: { reason?: string; onKey(key: string): void }) {
  useEffect(() => {
    document.title = `Sign in · ${brand}`;
    document.getElementById('key')?.focus();
  }, []);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onKey(String(new FormData(event.target as HTMLFormElement).get('key')).trim());
  }

  return (
    <main class="centred">
      <form class="card sign-in" method="post" onSubmit={submit}>
        <Wordmark />
        <div>
          <h1>Sign in to your webhooks</h1>
          <p class="muted">Manage endpoints, and see what was delivered.</p>
        </div>
        {reason && <Notice tone="bad" title={reason} urgent />}
        {reason && <UnsavedDraft />}
        {isFramed && !reason && <Notice tone="plain" title="Reload the whole page to sign in again." />}
        <div class="field">
          <label for="key">API key</label>
          <input id="key" name="key" type="password" required pattern="\s*[!-~]+\s*" autocomplete="off" />
          <small>It is kept in this tab only. A portal link signs you in without one.</small>
        </div>
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
      <a href="docs">API reference</a>
    </main>
  );
}
