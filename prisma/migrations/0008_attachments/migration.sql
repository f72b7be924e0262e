-- CreateTable
CREATE TABLE "Attachment" (
    "key" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "Attachment_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "AttachmentUse" (
    "traceKey" UUID NOT NULL,
    "attachmentKey" UUID NOT NULL,

    CONSTRAINT "AttachmentUse_pkey" PRIMARY KEY ("traceKey","attachmentKey")
);

-- CreateIndex
CREATE INDEX "AttachmentUse_attachmentKey_idx" ON "AttachmentUse"("attachmentKey");

-- AddForeignKey
ALTER TABLE "AttachmentUse" ADD CONSTRAINT "AttachmentUse_attachmentKey_fkey" FOREIGN KEY ("attachmentKey") REFERENCES "Attachment"("key") ON DELETE RESTRICT ON UPDATE CASCADE;
