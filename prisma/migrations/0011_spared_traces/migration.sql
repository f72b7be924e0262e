-- The sweep now comes back to the traces that it spares. These it has already passed.
INSERT INTO "Straggler" ("traceKey", "projectId", "receivedAt", "unverified", "heldUntil")
SELECT trace."key", trace."projectId", trace."receivedAt", false, trace."receivedAt"
FROM "Trace" trace
JOIN "Sweep" sweep ON sweep."projectId" = trace."projectId" AND sweep."name" = 'traces'
WHERE trace."receivedAt" <= sweep."receivedAt" AND trace."text" = 'kept' AND trace."source" <> 'import'
ON CONFLICT DO NOTHING;
