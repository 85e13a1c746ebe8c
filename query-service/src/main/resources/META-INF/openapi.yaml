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
  /api/v1/datasets/{dataset}/dataframe:
    post:
      summary: Read a dataframe, with a row for each segment and value of an index
      parameters:
        - { $ref: "#/components/parameters/Dataset" }
        - { $ref: "#/components/parameters/FrameFormat" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [index]
              additionalProperties: false
              properties:
                index: { type: [string, "null"], description: Null for the static data }
                contents: { type: array, items: { type: string }, description: Entity filters }
                segments: { type: array, items: { type: string } }
                columns: { type: array, items: { type: string } }
                range:
                  type: object
                  description: Both ends are included
                  properties:
                    start: { type: integer, format: int64 }
                    end: { type: integer, format: int64 }
                index_values:
                  description: The rows wanted, in all segments or by segment
                  oneOf:
                    - { type: array, items: { type: integer, format: int64 } }
                    - { type: object, additionalProperties: { type: array, items: { type: integer, format: int64 } } }
                fill_latest_at: { type: boolean, default: false }
                version: { type: integer, format: int64 }
      responses:
        "200": { $ref: "#/components/responses/Frame" }
        "400": { description: "A parameter is wrong, or names an index, entity or column that is not there" }
        "404": { description: "There is no such dataset, version or segment" }
  /api/v1/datasets/{dataset}/logged:
    get:
      summary: Read every row of one entity as it was logged
      parameters:
        - { $ref: "#/components/parameters/Dataset" }
        - { name: entity, in: query, required: true, schema: { type: string } }
        - { name: segment, in: query, schema: { type: array, items: { type: string } } }
        - { $ref: "#/components/parameters/DatasetVersion" }
        - { $ref: "#/components/parameters/FrameFormat" }
      responses:
        "200": { $ref: "#/components/responses/Frame" }
  /api/v1/datasets/{dataset}/segments:
    get:
      summary: Read the segment table
      parameters:
        - { $ref: "#/components/parameters/Dataset" }
        - { $ref: "#/components/parameters/DatasetVersion" }
        - { $ref: "#/components/parameters/FrameFormat" }
      responses:
        "200": { $ref: "#/components/responses/Frame" }
  /api/v1/datasets/{dataset}/export:
    get:
      summary: Download a segment, with all its layers, as one .rrd file
      parameters:
        - { $ref: "#/components/parameters/Dataset" }
        - { name: segment, in: query, required: true, schema: { type: string } }
        - { name: assets, in: query, schema: { type: boolean, default: true } }
        - { $ref: "#/components/parameters/DatasetVersion" }
      responses:
        "200":
          description: The file
          headers:
            Sediment-Version: { schema: { type: integer, format: int64 } }
          content:
            application/octet-stream: {}
        "404": { description: "There is no such dataset, version or segment" }
        "409": { description: Its layers and assets differ in the type of a column }
  /api/v1/sql:
    post:
      summary: Run one SELECT over tables and datasets
      parameters:
        - { $ref: "#/components/parameters/FrameFormat" }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query]
              additionalProperties: false
              properties:
                query: { type: string, description: In DuckDB's dialect }
                parameters:
                  type: [array, object]
                  description: A list for ? and $1, or an object for $name
      responses:
        "200": { $ref: "#/components/responses/Frame" }
        "400": { description: "The query is not one valid SELECT, or it failed" }
        "404": { description: "There is no such table, dataset, version or segment" }
        "413": { description: "The query is past its limit of size, time or memory" }
        "503": { description: Too many queries are running }
components:
  parameters:
    Dataset: { name: dataset, in: path, required: true, schema: { type: string } }
    DatasetVersion: { name: version, in: query, schema: { type: integer, format: int64 } }
    FrameFormat: { name: format, in: query, schema: { enum: [jsonl, csv, arrow, parquet] } }
  responses:
    Frame:
      description: The rows
      headers:
        Sediment-Version: { schema: { type: integer, format: int64 } }
      content:
        application/x-ndjson: {}
        text/csv: {}
        application/vnd.apache.arrow.stream: {}
        application/vnd.apache.parquet: {}
    Upload:
      description: The stored file
      content:
        application/json:
          schema:
            type: object
            properties:
              url: { type: string }
              size_bytes: { type: integer, format: int64 }
