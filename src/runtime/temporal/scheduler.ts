import {
  Client,
  Connection,
  type ConnectionOptions,
  isGrpcServiceError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import type { delivery, endpoint, mail, operation } from '../../../workflows/index.ts';
import type { DeliveryStart, Scheduler } from '../../engine/scheduler.ts';
import { oneAtATime } from '../../engine/support/batcher.ts';
import type { EndpointRef } from '../../model/endpoint.ts';
import type { Mail } from '../../model/mail.ts';
import { Refusal } from '../../model/refusal.ts';
import type { Standing } from '../../model/standing.ts';
import type { DeliveryRef } from '../../store/open-deliveries.ts';
import { DIRECT } from './direct.ts';
import { lacksSearchAttributes, registerSearchAttributes, searchAttributes } from './search-attributes.ts';
import type { TemporalTarget } from './target.ts';

/** A worker that loses Temporal holds up an endpoint for this long, which must leave time for a takeover within 15 s. */
const CALL_DEADLINE_MS = 8000;
/** gRPC's codes for a server that does not allow updates, or for a workflow that can take no more. */
const UPDATE_REFUSED = new Set([7, 9, 12]);
const WAKE = { signal: 'wake', signalArgs: [] as [] };

function needsSignal(error: unknown): boolean {
  const cause = (error as Error).cause;
  return error instanceof WorkflowNotFoundError || (isGrpcServiceError(cause) && UPDATE_REFUSED.has(cause.code));
}

/** The engine's scheduler, on Temporal. It connects lazily, so that the API starts and serves while Temporal is away. */
export class TemporalScheduler implements Scheduler {
  /** The worker's own connection while it has one: a workflow started on that runs at once, in this process. */
  workerClient: Client | undefined;
  #closed = false;
  readonly #connection: Connection;
  readonly #client: Client;
  readonly #register: () => Promise<void>;

  constructor(
    { connection, namespace }: TemporalTarget,
    readonly taskQueue: string,
  ) {
    this.#connection = Connection.lazy({
      ...(connection as ConnectionOptions),
      channelArgs: { ...DIRECT, 'grpc.max_reconnect_backoff_ms': 2000 },
      // The watchdog is the retry.
      interceptors: [],
    });
    this.#client = new Client({ connection: this.#connection, namespace });
    this.#register = oneAtATime(() => registerSearchAttributes(this.#connection, namespace));
  }

  async startEndpoint(ref: EndpointRef): Promise<void> {
    const options = {
      ...this.#endpointOptions(ref),
      workflowIdConflictPolicy: 'USE_EXISTING',
    } as const;
    await this.#call(({ workflow }, requestEagerStart) =>
      workflow.start<typeof endpoint>('endpoint', { ...options, requestEagerStart }),
    );
  }

  async wakeEndpoint(ref: EndpointRef): Promise<Standing | undefined> {
    const poke = () =>
      this.#call(({ workflow }) => workflow.getHandle(ref._id).executeUpdate<Standing | undefined, []>('poke'));
    try {
      return await poke().catch((error) =>
        error instanceof WorkflowNotFoundError ? this.startEndpoint(ref).then(poke) : Promise.reject(error),
      );
    } catch (error) {
      // A second call would only add to the load of a Temporal that is slow, or has told us to slow down.
      if (!needsSignal(error)) throw error;
      // A signal needs no server that allows updates, but costs twice as much and tells nothing.
      const options = { ...this.#endpointOptions(ref), ...WAKE };
      await this.#call(({ workflow }) => workflow.signalWithStart<typeof endpoint>('endpoint', options));
      return undefined;
    }
  }

  async startDelivery(ref: DeliveryRef, { localActivity, timeoutSeconds }: DeliveryStart): Promise<void> {
    const first = { quick: localActivity, timeoutSeconds };
    const options = { ...this.#deliveryOptions(ref, first), workflowIdConflictPolicy: 'USE_EXISTING' } as const;
    await this.#call(({ workflow }, requestEagerStart) =>
      workflow.start<typeof delivery>('delivery', { ...options, requestEagerStart }),
    );
  }

  async wakeDelivery(ref: DeliveryRef): Promise<void> {
    const options = { ...this.#deliveryOptions(ref), ...WAKE };
    await this.#call(({ workflow }) => workflow.signalWithStart<typeof delivery>('delivery', options));
  }

  async startMail({ _id, account }: Pick<Mail, '_id' | 'account'>): Promise<void> {
    const options = { workflowId: _id, taskQueue: this.taskQueue, priority: { fairnessKey: account } };
    await this.#call(({ workflow }) =>
      workflow.start<typeof mail>('mail', { ...options, workflowIdConflictPolicy: 'USE_EXISTING' }),
    );
  }

  async startOperation(workflowId: string): Promise<void> {
    const options = { workflowId, taskQueue: this.taskQueue, workflowIdConflictPolicy: 'USE_EXISTING' } as const;
    await this.#call(({ workflow }) => workflow.start<typeof operation>('operation', options));
  }

  /** Temporal forgets a workflow some time after it has ended. */
  readonly keepsWorkflow = (id: string): Promise<boolean> =>
    this.#call(({ workflow }) => workflow.getHandle(id).describe()).then(
      () => true,
      (cause) => {
        if (cause instanceof WorkflowNotFoundError) return false;
        throw new Refusal('unavailable', 'Temporal is not available just now.', { cause });
      },
    );

  /** The cheapest call there is. */
  readonly ping = () => this.#call(({ workflowService }) => workflowService.getSystemInfo({}));

  close(): Promise<void> {
    this.#closed = true;
    return this.#connection.close();
  }

  #endpointOptions({ _id, account, accountId }: EndpointRef) {
    return {
      workflowId: _id,
      taskQueue: this.taskQueue,
      args: [{ account }] as Parameters<typeof endpoint>,
      priority: { fairnessKey: account },
      typedSearchAttributes: searchAttributes({ AccountId: accountId, EndpointId: _id }),
    };
  }

  #deliveryOptions({ _id, account, accountId, endpoint, eventIds, eventType }: DeliveryRef, first = {}) {
    return {
      workflowId: _id,
      taskQueue: this.taskQueue,
      args: [{ account, endpoint, ...first }] as Parameters<typeof delivery>,
      priority: { fairnessKey: account },
      typedSearchAttributes: searchAttributes({
        AccountId: accountId,
        EndpointId: endpoint,
        EventId: eventIds[0],
        // Temporal's SQL stores take no more.
        EventType: eventType.slice(0, 255),
      }),
    };
  }

  async #call<T>(request: (client: Client, canStartEagerly: boolean) => Promise<T>): Promise<T> {
    const send = async () => {
      if (this.#closed) throw new Error('The service is stopping.');
      const client = this.workerClient ?? this.#client;
      return client.withDeadline(Date.now() + CALL_DEADLINE_MS, () => request(client, client !== this.#client));
    };
    // This covers the first start, and a Temporal that comes back with an empty database.
    return send().catch((error) =>
      lacksSearchAttributes(error) ? this.#register().then(send) : Promise.reject(error),
    );
  }
}
