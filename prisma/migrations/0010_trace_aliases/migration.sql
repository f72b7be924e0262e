-- CreateTable
CREATE TABLE "TraceAlias" (
    "key" UUID NOT NULL,
    "traceKey" UUID NOT NULL,

    CONSTRAINT "TraceAlias_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "TraceAlias_traceKey_idx" ON "TraceAlias"("traceKey");
