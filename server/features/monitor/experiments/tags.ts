import { rowKey } from '../../../platform/database/row-key.js'

const TAG = /^[\w-]{1,32}\/\d{1,10}\/[\w-]{1,20}$/

/** In place of a variant's name, none of which starts so. */
export const UNASSIGNED = '_no-user'

/** What a trace's `variant` segment says. With the version in it, no two versions share data. */
export function tagOf(experiment: { name: string; version: number }, variant: string): string {
  return `${experiment.name}/${experiment.version}/${variant}`
}

/** A trace in several experiments has their tags with commas between. */
export function tagsIn(segment: string): string[] {
  const parts = segment.split(',').map((part) => part.trim())
  return [...new Set(parts.filter((part) => TAG.test(part)))]
}

export const variantKeyOf = (projectId: number, tag: string) => rowKey(`${projectId}:${tag}`)
