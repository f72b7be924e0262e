import type { CaseContent } from '../../../contract/cases.js'
import type { Case as Row } from '../../../generated/prisma/client.js'
import type { Models } from '../../../platform/database/types.js'
import { buildCases, correctCallOf, markedPassages, type Source } from '../build-cases.js'
import { basisOf, digestOf, type Basis } from './basis.js'
import { contradicts, expectationOf } from './merge-judgment.js'

const WORDS = ['verdict', 'correction', 'correctCall', 'note', 'highlights'] as const

/**
 * The basis of a case that came without one, as from a file. Unless its label revision is known, a word
 * that some label of its trace once said is the judgment's to replace, and any other is a person's edit.
 */
export async function recallBasis(
  tx: Models,
  row: Pick<Row, 'projectId' | 'labelId' | 'labelRevision'> & { traceKey: string },
  content: CaseContent,
): Promise<Basis> {
  const { projectId, traceKey } = row
  const revisions = await tx.labelRevision.findMany({
    where: { label: { traceKey } },
    omit: { pinned: true },
    orderBy: { revision: 'desc' },
  })
  const history = revisions.map((revision) => {
    const source: Source = {
      ...revision,
      labelRevision: revision.revision,
      traceKey,
      annotator: '',
      // The case may be from before its step was flagged.
      failingStep: content.failingStep?.index ?? null,
    }
    const words = {
      ...revision,
      correctCall: correctCallOf(revision),
      highlights: markedPassages(source, content.answer ?? ''),
    }
    const shared = WORDS.filter((word) => digestOf(words[word]) === digestOf(content[word]))
    return { source, words, shared }
  })
  const own = history.filter(({ source }) => source.labelId === row.labelId)
  const known = own.find(({ source }) => source.labelRevision === row.labelRevision)
  const origin = known ?? own.toSorted((a, b) => b.shared.length - a.shared.length)[0]
  if (!origin) return basisOf(content)

  const built = await buildCases(tx, projectId, [origin.source])
  const basis = basisOf(built.get(traceKey) ?? content)
  for (const word of WORDS) {
    const wasSaid = !known && history.some(({ shared }) => shared.includes(word))
    basis.fields[word] = digestOf(wasSaid ? content[word] : origin.words[word])
  }
  // Its words may have been refreshed without its checks, so those have to be tried on them.
  const expectations = history.map(({ words: { verdict, correction, correctCall } }) =>
    expectationOf({ ...content, verdict, correction, correctCall }),
  )
  const earlier = expectations.find((other) => other !== expectationOf(content))
  for (const check of content.checks) {
    if (earlier && contradicts(check, content, content)) basis.checks[digestOf(check)] = earlier
  }
  return basis
}
