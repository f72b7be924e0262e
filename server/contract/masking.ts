import * as z from 'zod'

const maskKind = z.enum(['email', 'phone', 'card', 'resident-id', 'key'])
export type MaskKind = z.infer<typeof maskKind>

export const maskPattern = z.object({
  /** Shown in the placeholder. */
  name: z
    .string()
    .trim()
    .regex(/^[a-z][a-z-]{0,23}$/, 'Use up to 24 lower-case letters and hyphens for the name'),
  /** RE2 syntax. */
  pattern: z.string().max(500),
})
export type MaskPattern = z.infer<typeof maskPattern>

/** What masking leaves in a value's place, such as `[email:3fa9c1]`. */
export const PLACEHOLDER = /\[[a-z][a-z-]{0,23}:[0-9a-f]{6}\]/g

const entries = z.array(z.string().trim().min(1).max(500)).max(1000).default([])

export const maskingSettings = z.object({
  disabledKinds: z.array(maskKind).default([]),
  patterns: z.array(maskPattern).max(20).default([]),
  allowedValues: entries,
  /** Values of the segment `tenant`. */
  tenantsWithoutText: entries,
  /** Images and audio cannot be masked. */
  keepAttachments: z.boolean().default(true),
})
export type MaskingSettings = z.infer<typeof maskingSettings>

export const maskingPreview = z.object({ text: z.string() })
export type MaskingPreview = z.infer<typeof maskingPreview>
