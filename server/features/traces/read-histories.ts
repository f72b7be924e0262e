import type { Message } from '../../contract/messages.js'
import type { Models } from '../../platform/database/types.js'

interface Link {
  key: string
  parentKey: string | null
  body: Message | Message[]
}

/** For each key, the chain of messages that ends there, oldest first. */
export async function readHistories(
  models: Models,
  messageKeys: (string | null)[],
): Promise<Map<string, Message[]>> {
  const ends = [...new Set(messageKeys)].filter((key) => key !== null)
  if (ends.length === 0) return new Map()
  // The walk carries keys only, and UNION visits a message that chains share once.
  const rows = await models.$queryRaw<Link[]>`
    WITH RECURSIVE chain(key) AS (
      SELECT unnest(${ends}::uuid[])
      UNION
      SELECT (SELECT "parentKey" FROM "Message" WHERE key = chain.key) FROM chain
      WHERE chain.key IS NOT NULL
    )
    SELECT link.* FROM chain,
      LATERAL (SELECT key, "parentKey", body FROM "Message" WHERE key = chain.key LIMIT 1) link`
  const links = new Map<string | null, Link>(rows.map((link) => [link.key, link]))

  const chainTo = (end: string): Message[] => {
    const bodies: Link['body'][] = []
    for (let link = links.get(end); link; link = links.get(link.parentKey)) bodies.push(link.body)
    return bodies.toReversed().flat()
  }
  return new Map(ends.map((end) => [end, chainTo(end)]))
}

/** A trace's details, with the tool definitions that are stored apart from it. */
export function detailsWithTools(
  { details, toolsKey }: { details: unknown; toolsKey: string | null },
  chains: Map<string, Message[]>,
): unknown {
  const tools = chains.get(toolsKey ?? '')?.[0]?.content
  return tools ? Object.assign({ tools }, details) : details
}
