import * as z from 'zod'
import { pageQuery } from './common.js'
import { datasetName } from './datasets.js'
import { explanation, language } from './monitor.js'

/** `GET` and `PATCH /settings/alerts` */
export const alertSettings = z.object({
  enabled: z.boolean().default(true),
  /** The fewest answers or conversations in a window, and in what it is compared with. */
  minimumVolume: z.int().min(10).max(1_000_000).default(50),
  /** The least change worth an incident, as a share of the worst usual day's rate. */
  minimumChange: z.number().min(0.05).max(0.9).default(0.25),
  /** Of the webhook's text. */
  language,
})
export type AlertSettings = z.output<typeof alertSettings>

/** One rate that got worse, in one segment value or, with none, in all traffic. */
export const symptom = z.object({
  metric: z.string(),
  segments: z.record(z.string(), z.string()),
  usualRate: z.number(),
  rate: z.number(),
  /** The window in which it was found, and the stored answers or conversations in it. */
  from: z.iso.datetime(),
  to: z.iso.datetime(),
  count: z.int(),
})
export type Symptom = z.infer<typeof symptom>

/** The one that opened the incident comes first. */
export const symptoms = z.tuple([symptom], symptom)

export const incident = z.object({
  id: z.int(),
  openedAt: z.iso.datetime(),
  /** Until the change has passed or become the usual rate, it opens no other incident. */
  ongoing: z.boolean(),
  symptoms,
  /** Of the first symptom, against the week before it. */
  explanation,
  closing: z
    .object({
      at: z.iso.datetime(),
      by: z.string(),
      reason: z.string().nullable(),
      /** `dataset` is null once the case has been removed. */
      case: z.object({ id: z.string(), dataset: z.string().nullable() }).nullable(),
    })
    .nullable(),
})
export type Incident = z.infer<typeof incident>

export const incidentQuery = pageQuery.extend({
  status: z.enum(['open', 'closed']).default('open'),
  language,
})
export type IncidentQuery = z.output<typeof incidentQuery>

/** `GET /monitor/incidents`, newest first. `open` counts the open ones, whatever is listed. */
export const incidentPage = z.object({
  items: z.array(incident),
  nextCursor: z.string().nullable(),
  open: z.int(),
})
export type IncidentPage = z.infer<typeof incidentPage>

export const incidentId = z.int32().positive()
export const incidentParams = z.object({ id: z.coerce.number().pipe(incidentId) })

export const incidentClosing = z
  .object({ caseId: z.uuid().optional(), reason: z.string().trim().min(1).max(2000).optional() })
  .refine(
    ({ caseId, reason }) => caseId ?? reason,
    'give caseId, the eval case that the incident added, or a reason why there is none',
  )
export type IncidentClosing = z.infer<typeof incidentClosing>

export const caseChoiceQuery = pageQuery.extend({ dataset: datasetName })
export type CaseChoiceQuery = z.output<typeof caseChoiceQuery>

/** `GET /monitor/incidents/cases`: a dataset's cases, newest first, by the start of their text. */
export const caseChoices = z.object({
  items: z.array(z.object({ id: z.string(), question: z.string(), note: z.string() })),
  nextCursor: z.string().nullable(),
})
export type CaseChoices = z.infer<typeof caseChoices>

export const webhookAddress = z.object({
  url: z
    .url({ protocol: /^https?$/, error: 'must start with http:// or https://', abort: true })
    .max(2000)
    .refine((text) => {
      const { username, password } = new URL(text)
      return !(username || password)
    }, 'must not hold a user or a password'),
})

/** The signing secret is given this once. */
export const savedWebhook = z.object({ host: z.string(), secret: z.string() })
export type SavedWebhook = z.infer<typeof savedWebhook>

/** `GET /monitor/webhook`. The rest of the address is a credential, and is never given back. */
export const webhookStatus = z.object({
  host: z.string().nullable(),
  /** The latest deliveries that are being retried, or have `failed` for good. */
  troubles: z.array(
    z.object({ incidentId: z.int(), error: z.string(), attempts: z.int(), failed: z.boolean() }),
  ),
})
export type WebhookStatus = z.infer<typeof webhookStatus>
