import type { Endpoint } from '../../api/types.ts';
import { Notice } from '../../ui/notice.tsx';

interface Props {
  endpoint: Endpoint;
  /** As chosen in the form. */
  format?: string;
  signature?: string;
}

/** What a new body or signature means for the receiver, before it is saved. */
export function ChangeWarning({ endpoint, format, signature }: Props) {
  const hasNewBody = Boolean(format) && format !== endpoint.format;
  const hasNewSignature = Boolean(signature) && signature !== endpoint.signature;
  if (!hasNewBody && !hasNewSignature) return null;
  const what = [hasNewBody && 'body', hasNewSignature && 'signature'].filter(Boolean).join(' and ');
  return (
    <Notice tone="warn" title={`Your receiver must be ready for the new ${what} before you save.`} urgent>
      <p>
        It applies from the next request on, also to events that wait and to deliveries that were already tried. The log
        goes on showing earlier attempts as they were sent.
      </p>
      {hasNewBody && [format, endpoint.format].includes('batch') && (
        <p>A batch has an ID of its own, so a delivery that was already tried comes again under another ID.</p>
      )}
      {hasNewBody && endpoint.transformation && <p>Its transformation will be given the new body.</p>}
      {hasNewSignature && <p>The secret stays if it suits the new signature. Otherwise you are shown a new one.</p>}
    </Notice>
  );
}
