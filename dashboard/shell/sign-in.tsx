import { useEffect, useState } from 'preact/hooks';
import type { SignInMethods } from '../api/types.ts';
import { Notice } from '../ui/notice.tsx';
import { brand, Wordmark } from './brand.tsx';
import { UnsavedDraft } from './drafts.tsx';
import { finishSigningIn, goToProvider, isComingBack, readMethods } from './single-sign-on.ts';
import { isFramed } from './use-key.ts';

const KEYS_ONLY: SignInMethods = { sso: false, key_form: true };

export function SignIn({ reason, onKey }: { reason?: string; onKey(key: string): void }) {
  const [methods, setMethods] = useState<SignInMethods>();
  const [failure, setFailure] = useState<string>();
  const fail = (problem: Error) => setFailure(problem.message);
  const offer = () => readMethods().then(setMethods, () => setMethods(KEYS_ONLY));
  useEffect(() => {
    document.title = `Sign in · ${brand}`;
    if (isComingBack()) finishSigningIn().then(onKey, (problem) => offer().then(() => fail(problem)));
    else offer();
  }, []);
  useEffect(() => document.getElementById('key')?.focus(), [methods]);
  const refusal = failure ?? reason;
  // Providers refuse to be framed, and a frame is a customer's.
  const offersSso = methods?.sso && !isFramed;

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
        {refusal && <Notice tone="bad" title={refusal} urgent />}
        {reason && <UnsavedDraft />}
        {isFramed && !reason && <Notice tone="plain" title="Reload the whole page to sign in again." />}
        {offersSso && (
          <button type="button" class="primary" onClick={() => goToProvider().catch(fail)}>
            Sign in with SSO
          </button>
        )}
        {methods?.key_form && (
          <>
            <div class="field">
              <label for="key">API key</label>
              <input id="key" name="key" type="password" required pattern="\s*[!-~]+\s*" autocomplete="off" />
              <small>It is kept in this tab only. A portal link signs you in without one.</small>
            </div>
            <button type="submit" class={offersSso ? undefined : 'primary'}>
              Sign in
            </button>
          </>
        )}
      </form>
      <a href="docs">API reference</a>
    </main>
  );
}
