import {
  Client,
  Connection,
  type ConnectionOptions,
  WorkflowUpdateRPCTimeoutOrCancelledError,
} from '@temporalio/client';
import pLimit from 'p-limit';
import type { delivery, endpoint } from '../../../workflows/index.ts';
import type { Scheduler } from '../../engine/scheduler.ts';
import { Rounds } from '../../engine/support/rounds.ts';
import type { EndpointRef } from '../../model/endpoint.ts';
import type { DeliveryRef } from '../../store/deliveries.ts';
import { DIRECT } from './direct.ts';
import { lacksSearchAttributes, registerSearchAttributes, searchAttributes } from './search-attributes.ts';
import type { TemporalTarget } from './target.ts';

const CALL_DEADLINE_MS = 10_000;
/** Past this, a call is dropped: its mark in MongoDB stands. */
const MAX_WAITING_CALLS = 5000;
const WAKE = { signal: 'wake', signalArgs: [] as [] };

/** The engine's scheduler, on Temporal. It connects lazily, so that the API starts and serves while Temporal is away. */
export class TemporalScheduler implements Scheduler {
  /** The worker's own connection while it has one: a workflow started on that runs at once, in this process. */
  workerClient: Client | undefined;
  #closed = false;
  readonly #connection: Connection;
  readonly #client: Client;
  readonly #registering: Rounds<void>;
  // Apart, so that a flood of one kind of call does not delay the others.
  readonly #lanes = {
    pokes: pLimit(40),
    wakes: pLimit(8),
    endpointStarts: pLimit(2),
    deliveryStarts: pLimit(16),
  };

  constructor(
    { connection, namespace }: TemporalTarget,
    readonly taskQueue: string,
  ) {
    this.#connection = Connection.lazy({
      ...(connection as ConnectionOptions),
      channelArgs: { ...DIRECT, 'grpc.max_reconnect_backoff_ms': 2000 },
      // The sweep is the retry.
      interceptors: [],
    });
    this.#client = new Client({ connection: this.#connection, namespace });
    this.#registering = new Rounds(() => registerSearchAttributes(this.#connection, namespace));
  }

  async startEndpoint(ref: EndpointRef): Promise<void> {
    const options = {
      ...this.#endpointOptions(ref),
      workflowIdConflictPolicy: 'USE_EXISTING',
    } as const;
    await this.#call(this.#lanes.endpointStarts, ({ workflow }, requestEagerStart) =>
      workflow.start<typeof endpoint>('endpoint', { ...options, requestEagerStart }),
    );
  }

  async wakeEndpoint(ref: EndpointRef): Promise<void> {
    try {
      await this.#call(this.#lanes.pokes, ({ workflow }) => workflow.getHandle(ref._id).executeUpdate('poke'));
    } catch (error) {
      // A second call would only add to the load of a Temporal that is too slow for the first.
      if (error instanceof WorkflowUpdateRPCTimeoutOrCancelledError) throw error;
      // An update needs a running workflow, and a server that allows it. A signal needs neither, and costs twice as much.
      const options = { ...this.#endpointOptions(ref), ...WAKE };
      await this.#call(this.#lanes.wakes, ({ workflow }) =>
        workflow.signalWithStart<typeof endpoint>('endpoint', options),
      );
    }
  }

  async startDelivery(ref: DeliveryRef, first: { quick: boolean; timeoutSeconds: number }): Promise<boolean> {
    const options = { ...this.#deliveryOptions(ref, first), workflowIdConflictPolicy: 'USE_EXISTING' } as const;
    const started = await this.#call(this.#lanes.deliveryStarts, ({ workflow }, requestEagerStart) =>
      workflow.start<typeof delivery>('delivery', { ...options, requestEagerStart }),
    );
    return started.eagerlyStarted;
  }

  async wakeDelivery(ref: DeliveryRef): Promise<void> {
    const options = { ...this.#deliveryOptions(ref), ...WAKE };
    await this.#call(this.#lanes.wakes, ({ workflow }) =>
      workflow.signalWithStart<typeof delivery>('delivery', options),
    );
  }

  /** Calls that still wait their turn then fail at once. */
  close(): Promise<void> {
    this.#closed = true;
    return this.#connection.close();
  }

  #endpointOptions({ _id, account, accountId }: EndpointRef) {
    return {
      workflowId: _id,
      taskQueue: this.taskQueue,
      args: [{ account }] as Parameters<typeof endpoint>,
      typedSearchAttributes: searchAttributes({ AccountId: accountId, EndpointId: _id }),
    };
  }

  #deliveryOptions({ _id, account, accountId, endpoint, eventIds, eventType }: DeliveryRef, first = {}) {
    return {
      workflowId: _id,
      taskQueue: this.taskQueue,
      args: [{ account, endpoint, ...first }] as Parameters<typeof delivery>,
      typedSearchAttributes: searchAttributes({
        AccountId: accountId,
        EndpointId: endpoint,
        EventId: eventIds[0],
        EventType: eventType,
      }),
    };
  }

  async #call<T>(
    lane: ReturnType<typeof pLimit>,
    request: (client: Client, canStartEagerly: boolean) => Promise<T>,
  ): Promise<T> {
    if (lane.pendingCount > MAX_WAITING_CALLS) throw new Error('Too many calls are waiting for Temporal.');
    const send = async () => {
      if (this.#closed) throw new Error('The service is stopping.');
      const client = this.workerClient ?? this.#client;
      return client.withDeadline(Date.now() + CALL_DEADLINE_MS, () => request(client, client !== this.#client));
    };
    return lane(() =>
      // This covers the first start, and a Temporal that comes back with an empty database.
      send().catch((error) =>
        lacksSearchAttributes(error) ? this.#registering.join().then(send) : Promise.reject(error),
      ),
    );
  }
}
