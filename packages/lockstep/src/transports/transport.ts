/** Text, or a piece of a checkpoint. */
export type Message = string | Uint8Array;

/** The sending end of a reliable, ordered channel. */
export interface Connection {
  /** What is sent before the channel opens must be kept until it does. */
  send(message: Message): void;
  /** Ends the channel, after what has been sent. */
  close(): void;
  /** Bytes that have not left yet. Without it, nothing is held back and the backlog has no limit. */
  readonly bufferedBytes?: number;
}

/** What a transport calls as things arrive. */
export interface Receiver {
  receive(message: Message): void;
  /** The channel has ended, or could not be opened. */
  close(): void;
}

/** A client's way to its room. It is asked again for each reconnection, and calls the receiver only later. */
export interface Transport {
  connect(receiver: Receiver): Connection;
}
