import { CodeInput } from '../../ui/fields.tsx';
import { jsonOf } from '../../ui/form-values.ts';

export const metadataText = (metadata: object = {}) =>
  Object.keys(metadata).length > 0 ? JSON.stringify(metadata) : '';

export const metadataOf = (form: FormData) => JSON.parse(jsonOf(form, 'metadata')) ?? {};

export const MetadataField = ({ initial }: { initial?: object }) => (
  <CodeInput
    name="metadata"
    label="Metadata"
    initial={metadataText(initial)}
    placeholder='{"plan": "pro"}'
    hint="A JSON object of your own, up to 4 KiB."
  />
);
