import protobuf from 'protobufjs'
import { HttpProblem } from '../../../platform/http/problem.js'

/** Two bytes make an object, so the size of a body alone does not bound its memory. */
const MOST_FIELDS = 3_000_000

// Only the fields that are read. It is proto2 so that a broken character fails no batch.
const { root } = protobuf.parse(`
  syntax = "proto2";
  message traces { repeated ResourceSpans resourceSpans = 1; }
  message logs { repeated ResourceLogs resourceLogs = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message ResourceLogs { optional Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message Scope { optional string name = 1; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message ScopeLogs { repeated LogRecord logRecords = 2; }
  message Span {
    optional bytes traceId = 1;
    optional bytes spanId = 2;
    optional bytes parentSpanId = 4;
    optional string name = 5;
    optional fixed64 startTimeUnixNano = 7;
    optional fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9;
    optional uint32 droppedAttributesCount = 10;
    repeated Event events = 11;
    optional SpanStatus status = 15;
  }
  message Event { optional string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }
  message LogRecord {
    optional fixed64 timeUnixNano = 1;
    optional AnyValue body = 5;
    repeated KeyValue attributes = 6;
    optional bytes traceId = 9;
    optional bytes spanId = 10;
    optional fixed64 observedTimeUnixNano = 11;
    optional string eventName = 12;
  }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message AnyValue {
    optional string stringValue = 1;
    optional bool boolValue = 2;
    optional int64 intValue = 3;
    optional double doubleValue = 4;
    optional ArrayValue arrayValue = 5;
    optional KeyValueList kvlistValue = 6;
    optional bytes bytesValue = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { optional PartialSuccess partialSuccess = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string errorMessage = 2; }
  message Status { optional int32 code = 1; optional string message = 2; }
`)

/** The shape of OTLP's JSON, but with ids and bytes as buffers. */
export function decodeProtobuf(signal: 'traces' | 'logs', bytes: Buffer): unknown {
  const type = root.lookupType(signal)
  try {
    return type.toObject(type.decode(boundedReader(bytes)), { longs: String, json: true })
  } catch (error) {
    if (error instanceof HttpProblem || !(error instanceof Error)) throw error
    if (error.message.includes('depth')) {
      throw new HttpProblem(400, 'too_deep', 'The body is nested more than 100 levels deep')
    }
    throw new HttpProblem(400, 'invalid', `The body is not OTLP protobuf: ${error.message}`)
  }
}

export function encodeProtobuf(
  name: 'traces' | 'Response' | 'Status',
  message: object,
): Uint8Array {
  return root.lookupType(name).encode(message).finish()
}

function boundedReader(bytes: Buffer): protobuf.Reader {
  const reader = protobuf.Reader.create(bytes)
  const readTag = reader.tag.bind(reader)
  let fields = 0
  reader.tag = () => {
    fields += 1
    if (fields <= MOST_FIELDS) return readTag()
    throw new HttpProblem(413, 'too_large', `The body has more than ${MOST_FIELDS} fields`)
  }
  return reader
}
