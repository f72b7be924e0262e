import { ownKindName } from '../../judges/names.js'
import { reasonStrings } from '../reason-strings.js'

const { kinds, wording, learned } = reasonStrings

export const KIND_NAMES = new Map(Object.entries({ ...kinds, wording, learned }))

export const kindName = (kind: string) => KIND_NAMES.get(kind) ?? ownKindName(kind)
