/** What a portal link with the role `read` may be allowed besides. */
export const CAPABILITIES = [
  'read_secrets',
  'rotate_secrets',
  'edit_endpoints',
  'edit_transformations',
  'send',
] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** Making an endpoint or rotating its secret shows that secret anyway. */
const IMPLIED: Partial<Record<Capability, Capability[]>> = {
  edit_endpoints: ['rotate_secrets', 'read_secrets'],
  rotate_secrets: ['read_secrets'],
};

export const withImplied = (asked: Capability[]) =>
  CAPABILITIES.filter((each) => asked.some((given) => given === each || IMPLIED[given]?.includes(each)));
