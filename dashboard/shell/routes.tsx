import type { FunctionComponent } from 'preact';
import { AlertPage } from '../pages/alerts/alert-page.tsx';
import { AlertsPage } from '../pages/alerts/alerts-page.tsx';
import { AuditPage, WholeAuditPage } from '../pages/audit-page.tsx';
import { CataloguePage } from '../pages/catalogue-page.tsx';
import { DeliveriesPage } from '../pages/deliveries/deliveries-page.tsx';
import { DeliveryPage } from '../pages/deliveries/delivery-page.tsx';
import { EndpointPage } from '../pages/endpoints/endpoint-page.tsx';
import { EndpointsPage } from '../pages/endpoints/endpoints-page.tsx';
import { EventPage } from '../pages/events/event-page.tsx';
import { EventsPage } from '../pages/events/events-page.tsx';
import { SearchPage } from '../pages/events/search-page.tsx';
import { AccountPage } from '../pages/operator/account-page.tsx';
import { AccountsPage } from '../pages/operator/accounts-page.tsx';
import { EventTypesPage } from '../pages/operator/event-types-page.tsx';
import { HealthPage } from '../pages/operator/health-page.tsx';
import { OperatorKeysPage } from '../pages/operator/operator-keys-page.tsx';
import { OverviewPage } from '../pages/overview-page.tsx';
import { ReferencePage } from '../pages/reference-page.tsx';
import { NotFound } from '../ui/loaded.tsx';
import { useSession } from './session.ts';

type Pages = Record<string, FunctionComponent<{ id: string }>>;

const PAGES: Pages = {
  '/': OverviewPage,
  '/endpoints': EndpointsPage,
  '/endpoints/:id': EndpointPage,
  '/deliveries': DeliveriesPage,
  '/deliveries/:id': DeliveryPage,
  '/events': EventsPage,
  '/events/:id': EventPage,
  '/search': SearchPage,
  '/audit-log': AuditPage,
  '/catalogue': CataloguePage,
  '/reference': ReferencePage,
};
const ALERT_PAGES: Pages = {
  '/alerts': AlertsPage,
  '/alerts/:id': AlertPage,
};
const OPERATOR_PAGES: Pages = {
  '/health': HealthPage,
  '/accounts': AccountsPage,
  '/accounts/:id': AccountPage,
  '/event-types': EventTypesPage,
  '/whole-audit-log': WholeAuditPage,
};
const ADMIN_PAGES: Pages = { '/operator-keys': OperatorKeysPage };

export function CurrentPage({ path }: { path: string }) {
  const { caller, isOperator, may } = useSession();
  const [, section, id = ''] = /^(\/[\w-]*)(?:\/(\w[\w.-]*))?$/.exec(path) ?? [];
  const Page = {
    ...PAGES,
    ...(caller.show_alerts && ALERT_PAGES),
    ...(isOperator && OPERATOR_PAGES),
    ...(may('listOperatorKeys') && ADMIN_PAGES),
  }[`${section}${id && '/:id'}`];
  return Page ? <Page id={id} /> : <NotFound message="There is no such page." />;
}
