import { z } from 'zod';
import { type Addressed, hasWorkflow } from '../../engine/delivery-log.ts';
import { ENDPOINT_KINDS } from '../../model/endpoint.ts';

/** The fields of a delivery that depend on its endpoint. */
export const addressedReply = {
  endpoint: z
    .object({ url: z.string(), description: z.string(), kind: z.enum(ENDPOINT_KINDS), deleted: z.boolean() })
    .describe('As it is now, or was when it was deleted.'),
  has_workflow: z.boolean().describe("Whether a Temporal workflow was started under the delivery's id."),
};

export function presentAddressed(delivery: Addressed) {
  const { url, description, kind, deletedAt } = delivery.to;
  return { endpoint: { url, description, kind, deleted: deletedAt !== null }, has_workflow: hasWorkflow(delivery) };
}
