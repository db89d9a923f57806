import { useSession } from '../../shell/session.ts';
import { CodeBlock } from '../../ui/code.tsx';
import { Card } from '../../ui/page.tsx';

export function SourceAddresses() {
  const addresses = useSession().caller.source_addresses;
  if (addresses.length === 0) return null;
  return (
    <Card title="Source addresses">
      <div class="stack">
        <p class="muted">Requests come from these addresses. Let them through your firewall.</p>
        <CodeBlock text={addresses.join('\n')} what="the source addresses" />
      </div>
    </Card>
  );
}
