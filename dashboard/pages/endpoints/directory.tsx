import type { Endpoint } from '../../api/types.ts';
import { type Resource, SELDOM_MS, useResource } from '../../api/use-resource.ts';
import { href } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { nameOf } from './condition.tsx';

/** The names of the account's endpoints and alert addresses, by id. */
export function useDirectory(): Resource<Map<string, string>> {
  const { api } = useSession();
  async function read() {
    const endpoints = await api.listAll<Endpoint>('/v1/webhook_endpoints', { include_alerts: true });
    const names = endpoints.map(nameOf);
    const isShared = (name: string) => names.indexOf(name) !== names.lastIndexOf(name);
    return new Map(
      endpoints.map((each) => [each.id, isShared(nameOf(each)) ? `${nameOf(each)} (${each.id})` : nameOf(each)]),
    );
  }
  return useResource('', read, SELDOM_MS);
}

export function EndpointLinks({ ids }: { ids: string[] }) {
  const { value } = useDirectory();
  return (
    <div class="link-list">
      {ids.map((id) => (
        <a key={id} href={href(`/endpoints/${id}`)}>
          {value?.get(id) ?? id}
        </a>
      ))}
    </div>
  );
}
