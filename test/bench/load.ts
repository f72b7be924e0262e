import autocannon from 'autocannon'

export const connections = 32

// A row's id is `{request}-{position}`, and no request number is used twice.
let requests = 0

/** Sends a scenario's requests flat out. `acknowledged` holds the numbers of those answered 200. */
export async function sendLoad(url, scenario, seconds, atOnce = connections) {
  const acknowledged = []
  const startedAt = performance.now()
  const result = await autocannon({
    url,
    connections: atOnce,
    duration: seconds,
    sampleInt: 100,
    timeout: 60,
    requests: [
      {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...scenario.headers },
        setupRequest(request, context) {
          context.number = ++requests
          const ids = Array.from({ length: scenario.size }, (_, at) => `${context.number}-${at}`)
          const { path, body, encode = JSON.stringify } = scenario
          return {
            ...request,
            path: typeof path === 'string' ? path : path(ids),
            body: encode(body(ids)),
          }
        },
        onResponse(status, _body, context) {
          if (status === 200) acknowledged.push(context.number)
        },
      },
    ],
  })
  const rows = acknowledged.length * scenario.size
  /** Acknowledged rows a second, from the first request until the moment of asking. */
  const rateUntilNow = () => (rows * 1000) / (performance.now() - startedAt)
  return {
    acknowledged,
    rows,
    rate: rateUntilNow(),
    rateUntilNow,
    errors: result.errors,
    statuses: Object.fromEntries(
      Object.entries(result.statusCodeStats).map(([status, { count }]) => [
        `Status ${status}`,
        count,
      ]),
    ),
    failed: result.non2xx + result.errors,
  }
}
