import { useEffect, useMemo, useState } from 'preact/hooks';
import { layOut } from '../text/json-text.ts';
import { Icon } from './icon.tsx';

/** Beyond this, colouring would make the page crawl. */
const MOST_COLOURED_PIECES = 5000;

function CopyButton({ text, what }: { text: string; what: string }) {
  const [outcome, setOutcome] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(''), 3000);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('Copied');
    } catch {
      // Browsers keep the clipboard from plain HTTP pages, and from frames that were not granted it.
      setOutcome('Select it to copy');
    }
  }
  return (
    <button type="button" class="quiet copy" aria-label={`Copy ${what}`} onClick={copy}>
      <Icon name={outcome === 'Copied' ? 'check' : 'copy'} />
      <span aria-live="polite">{outcome}</span>
    </button>
  );
}

export const Copyable = ({ text, what }: { text: string; what: string }) => (
  <span class="copyable">
    <code>{text}</code>
    <CopyButton text={text} what={what} />
  </span>
);

function coloured(json: string) {
  const pieces = layOut(json);
  if (pieces.length > MOST_COLOURED_PIECES) return pieces.map(({ text }) => text).join('');
  return pieces.map(({ text, kind }, at) =>
    kind ? (
      <span key={at} class={`json-${kind}`}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}

/** JSON is indented for reading, and a program keeps its lines. What is copied is always the text as it came. */
export function CodeBlock({ text, what, kind }: { text: string; what: string; kind?: 'json' | 'program' }) {
  const content = useMemo(() => (kind === 'json' ? coloured(text) : text), [text, kind]);
  return (
    <div class="code-block">
      <pre class={kind}>{content}</pre>
      <CopyButton text={text} what={what} />
    </div>
  );
}
