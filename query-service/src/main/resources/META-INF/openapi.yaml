# The routes that stream, and so are not among the resources that Quarkus describes by itself.
openapi: 3.1.0
paths:
  /api/v1/uploads/{sha256}:
    parameters:
      - name: sha256
        in: path
        required: true
        schema: { type: string, pattern: "^[0-9a-f]{64}$" }
    get:
      summary: Tell whether a file with this checksum has been uploaded
      responses:
        "200": { $ref: "#/components/responses/Upload" }
        "404": { description: It has not }
    put:
      summary: Upload a file under its checksum. Register the URL in the reply afterwards
      requestBody:
        required: true
        content:
          application/octet-stream: {}
      responses:
        "200": { $ref: "#/components/responses/Upload" }
        "400": { description: "The body has another checksum, and nothing was stored" }
components:
  responses:
    Upload:
      description: The stored file
      content:
        application/json:
          schema:
            type: object
            properties:
              url: { type: string }
              size_bytes: { type: integer, format: int64 }
