import type { MaskingSettings } from '../../../contract/masking.js'
import type { Context } from '../../../platform/context.js'
import type { Secrets } from '../../../platform/secrets.js'
import { rebuildable } from '../../../platform/threads/threads.js'
import type { Screen, ScreenFor } from '../../traces/index.js'
import { createMasker } from './masker.js'
import { pieceMemory } from './pieces.js'
import { MASKING_SETTINGS } from './settings.js'

const REMEMBERED_BYTES = 8 * 1024 * 1024
const memory = pieceMemory(REMEMBERED_BYTES)

export function createScreen(secrets: Secrets, projectId: number, rules: MaskingSettings): Screen {
  const mask = createMasker(secrets.keyFor(`masking:${projectId}`), rules, memory)
  // A tenant named by an email address is known only by its placeholder once it is masked.
  const tenants = new Set(
    rules.tenantsWithoutText.flatMap((tenant) => [
      tenant.toLowerCase(),
      mask(tenant).toLowerCase(),
    ]),
  )
  return {
    mask,
    keepsAttachments: rules.keepAttachments,
    keepsText: ({ tenant }) => !tenant || !tenants.has(tenant.trim().toLowerCase()),
  }
}

export function screenProvider({ settings, secrets }: Context): ScreenFor {
  const screens = new WeakMap<MaskingSettings, Screen>()
  return async (projectId) => {
    const rules = await settings.get(MASKING_SETTINGS, projectId)
    const screen =
      screens.get(rules) ?? rebuildable(import.meta.url, createScreen, secrets, projectId, rules)
    screens.set(rules, screen)
    return screen
  }
}
