// As much of OpenAPI as the service's own document uses.
import type { Schema } from './schema.ts';

type Content = Record<string, { schema: Schema }>;

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  tags: string[];
  summary: string;
  description: string;
  security: object[];
  'x-roles': string[];
  'x-scopes': string[];
  parameters?: { name: string; in: string; required: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface ApiDocument {
  info: { version: string };
  tags: { name: string }[];
  paths: Record<string, Record<string, Omit<Operation, 'method' | 'path'>>>;
  components: { schemas: Record<string, Schema> };
}

export async function readDocument(): Promise<ApiDocument> {
  const response = await fetch('openapi.json');
  if (!response.ok) throw new Error(`The service answered ${response.status}.`);
  return response.json();
}

export const operationsOf = ({ paths }: ApiDocument): Operation[] =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );

/** Whom the reference is written for. */
export interface Reader {
  /** Only the routes that one of these may call are shown. */
  roles: string[];
  /** For the samples. */
  accountId?: string;
  hidesAlerts?: boolean;
}

export const isOperator = ({ roles }: Reader) => roles.includes('admin') || roles.includes('operator');

const ALERT_PATH = /^\/api\/v1\/(alerts|connection)\b/;

/** The reader's routes that match the search, by their tags. Routes that need no key are the operator's. */
export function groupsFor(api: ApiDocument, { roles, hidesAlerts }: Reader, search: string) {
  const found = operationsOf(api)
    .filter(
      (operation) =>
        roles.includes('admin') ||
        operation[roles.includes('operator') ? 'x-scopes' : 'x-roles'].some((role) => roles.includes(role)),
    )
    .filter(({ path }) => !hidesAlerts || !ALERT_PATH.test(path))
    .filter(({ method, path, summary }) =>
      `${method} ${path} ${summary}`.toLowerCase().includes(search.trim().toLowerCase()),
    );
  return api.tags
    .map(({ name }) => ({ name, operations: found.filter(({ tags }) => tags.includes(name)) }))
    .filter(({ operations }) => operations.length > 0);
}

export const schemaOf = (content?: Content) => Object.values(content ?? {})[0]?.schema;
