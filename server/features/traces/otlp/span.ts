/** An integer that a double cannot hold is its decimal text. Bytes are base64. */
export type AttributeValue =
  string | number | boolean | null | AttributeValue[] | { [key: string]: AttributeValue }
export type Attributes = Record<string, AttributeValue>

export interface Span {
  spanId: string
  parentSpanId?: string
  name: string
  /** The name of the instrumentation scope. */
  library?: string
  /** Epoch milliseconds, with a fraction. */
  startMs: number
  endMs: number
  /** Set when the status is an error: its message, which may be empty. */
  error?: string
  attributes: Attributes
  droppedAttributes?: number
  events: { name: string; attributes: Attributes }[]
}

export interface LogRecord {
  spanId?: string
  timeMs: number
  /** `eventName`, or else the attribute `event.name`. */
  name?: string
  body: AttributeValue
  attributes: Attributes
}

/** What one request held of one trace, from one resource. */
export interface TracePart {
  resource: Attributes
  spans: Span[]
  logs: LogRecord[]
}

/** A project's own attribute names. They are tried before those of the dialects. */
export interface AttributeMapping {
  conversationId: string[]
  userId: string[]
  /** Attribute names by segment name. */
  segments: Record<string, string>
}

export interface Identity {
  conversationId?: string
  userId?: string
  /** Where spans name the user in several ways. They are removed like `userId`. */
  otherUserIds: string[]
  aliases: string[]
  segments: Record<string, string>
}

/** A part as stored: masked, with the identity that was read before masking. */
export interface StoredPart extends TracePart {
  conversationId?: string
  userHash?: string
  /** Other ids of the trace, such as LangChain's run id. */
  aliases?: string[]
  segments: Record<string, string>
}
