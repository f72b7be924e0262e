-- AlterTable
ALTER TABLE "SpanBatch" ADD COLUMN     "addedBytes" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "bytes" INTEGER,
ADD COLUMN     "historyBytes" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "overLimit" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "packed" BYTEA,
ADD COLUMN     "refs" BIGINT[],
ALTER COLUMN "parts" DROP NOT NULL;

-- AlterTable
ALTER TABLE "Trace" ADD COLUMN     "toolsKey" UUID;

-- CreateTable
CREATE TABLE "SpanPiece" (
    "scopeKey" UUID NOT NULL,
    "key" BIGINT NOT NULL,
    "packed" BYTEA,
    "refs" BIGINT[],

    CONSTRAINT "SpanPiece_pkey" PRIMARY KEY ("scopeKey","key")
);
