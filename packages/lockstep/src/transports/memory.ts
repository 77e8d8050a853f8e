import { Random } from '@orrery/maths';
import { requireFunction, requireInteger, requireNumber, requireOptions } from '@orrery/runtime/engine';
import type { Connection, Message, Receiver, Transport } from './transport.js';

export interface LinkConditions {
  /** The mean time there and back. Default 0. */
  readonly roundTripSeconds?: number | undefined;
  /** Each message is up to this much early or late, but never overtakes another. Default 0. */
  readonly jitterSeconds?: number | undefined;
  /** The mean time for which a connection lasts before it breaks. Default: for ever. */
  readonly secondsBetweenDrops?: number | undefined;
}

export interface MemoryNetworkOptions extends LinkConditions {
  /** Default 0. The same seed and calls give the same delays and drops. */
  readonly seed?: number | undefined;
}

export interface MemoryTransport extends Transport {
  /** Breaks the connection, loses what is on its way, and lets no new one through for `seconds`. */
  disconnect(seconds?: number): void;
}

interface Host {
  accept(connection: Connection): Receiver;
}

interface Conditions {
  readonly roundTrip: number;
  readonly jitter: number;
  readonly lifetime: number;
}

/** One direction of a connection. A packet without a message is its end. */
interface Pipe {
  readonly packets: { readonly due: number; readonly message: Message | undefined }[];
  readonly receiver: () => Receiver | undefined;
  isClosed: boolean;
}

interface Wire {
  readonly pipes: readonly Pipe[];
  readonly conditions: Conditions;
}

const conditionNames = ['roundTripSeconds', 'jitterSeconds', 'secondsBetweenDrops'] as const;

function readConditions(operation: string, given: LinkConditions, defaults: Conditions): Conditions {
  const read = (name: keyof LinkConditions, min: number, otherwise: number): number =>
    given[name] === undefined ? otherwise : requireNumber(operation, name, given[name], min);
  return {
    roundTrip: read('roundTripSeconds', 0, defaults.roundTrip),
    jitter: read('jitterSeconds', 0, defaults.jitter),
    lifetime: read('secondsBetweenDrops', 0.001, defaults.lifetime),
  };
}

/** Links clients to rooms in one process, on a clock of its own, for tests and for playing alone. */
export class MemoryNetwork {
  readonly #conditions: Conditions;
  readonly #random: Random;
  readonly #wires = new Set<Wire>();
  #seconds = 0;

  constructor(options: MemoryNetworkOptions = {}) {
    const operation = 'MemoryNetwork';
    requireOptions(operation, options, ['seed', ...conditionNames]);
    this.#conditions = readConditions(operation, options, { roundTrip: 0, jitter: 0, lifetime: Infinity });
    this.#random = Random.create(requireInteger(operation, 'seed', options.seed ?? 0));
  }

  /** One client's way to a room, under the network's conditions unless it is given its own. */
  createTransport(room: Host, conditions: LinkConditions = {}): MemoryTransport {
    requireFunction('createTransport', 'room.accept', room?.accept);
    requireOptions('createTransport', conditions, conditionNames);
    const own = readConditions('createTransport', conditions, this.#conditions);
    let wire: Wire | undefined;
    let downUntil = 0;
    return {
      connect: (receiver) => {
        let hostReceiver: Receiver | undefined;
        const isUp = this.#seconds >= downUntil;
        const down: Pipe = { packets: [], receiver: () => receiver, isClosed: false };
        const up: Pipe = { packets: [], receiver: () => hostReceiver, isClosed: false };
        wire = { pipes: [up, down], conditions: own };
        this.#wires.add(wire);
        if (isUp) hostReceiver = room.accept(this.#endOf(wire, down));
        else this.#break(wire);
        return this.#endOf(wire, up);
      },
      disconnect: (seconds = 0) => {
        downUntil = this.#seconds + requireNumber('disconnect', 'seconds', seconds, 0);
        if (wire) this.#break(wire);
      },
    };
  }

  /** Lets time pass, and delivers what is due. */
  update(deltaSeconds: number): void {
    this.#seconds += requireNumber('update', 'deltaSeconds', deltaSeconds, 0);
    for (const wire of [...this.#wires]) {
      const { lifetime } = wire.conditions;
      if (lifetime < Infinity && Random.float(this.#random) < deltaSeconds / lifetime) this.#break(wire);
      for (const pipe of wire.pipes) {
        while (pipe.packets[0] && pipe.packets[0].due <= this.#seconds) {
          const { message } = pipe.packets.shift()!;
          if (message === undefined) pipe.receiver()?.close();
          else pipe.receiver()?.receive(message);
        }
      }
      if (wire.pipes.every((pipe) => pipe.isClosed && pipe.packets.length === 0)) this.#wires.delete(wire);
    }
  }

  #endOf(wire: Wire, pipe: Pipe): Connection {
    return {
      send: (message) => this.#post(wire, pipe, typeof message === 'string' ? message : message.slice()),
      close: () => this.#close(wire),
    };
  }

  #post({ conditions: { roundTrip, jitter } }: Wire, pipe: Pipe, message: Message | undefined): void {
    if (pipe.isClosed) return;
    const due = this.#seconds + roundTrip / 2 + jitter * Random.float(this.#random, -1, 1);
    pipe.packets.push({ due, message });
    pipe.isClosed = message === undefined;
  }

  #close(wire: Wire): void {
    for (const pipe of wire.pipes) this.#post(wire, pipe, undefined);
  }

  #break(wire: Wire): void {
    for (const pipe of wire.pipes) {
      pipe.packets.length = 0;
      pipe.isClosed = false;
    }
    this.#close(wire);
  }
}
