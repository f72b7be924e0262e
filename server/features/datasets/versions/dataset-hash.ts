import { createHash } from 'node:crypto'

export function hashOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex')
}

/** Adds up the hashes of cases. A sum does not depend on their order. */
export function startDatasetHash() {
  let sum = 0n
  return {
    add(caseHash: string): void {
      sum += BigInt(`0x${caseHash}`)
    },
    finish: () => hashOf(sum.toString(16)),
  }
}

/** Grades are left out, so that grading a run does not make it incomparable with the next. */
export function ungradedHashOf(one: object): string {
  return hashOf(JSON.stringify({ ...one, grades: undefined }))
}

/** The hash that a version with just these cases has. */
export function datasetHashOf(cases: object[]): string {
  const hash = startDatasetHash()
  for (const one of cases) hash.add(ungradedHashOf(one))
  return hash.finish()
}
