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
  /api/v1/tables:
    post:
      summary: Adopt a Lance table where it is
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, url]
              properties:
                name: { type: string }
                url: { type: string }
      responses:
        "201": { description: "The entry" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}:
    parameters:
      - $ref: "#/components/parameters/Table"
    put:
      summary: Create a table with the columns and rows of the body
      parameters:
        - $ref: "#/components/parameters/Key"
        - $ref: "#/components/parameters/RequestId"
      requestBody: { $ref: "#/components/requestBodies/Rows" }
      responses:
        "201": { description: "The entry" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      summary: Describe a version of a table
      parameters:
        - $ref: "#/components/parameters/TableVersion"
        - $ref: "#/components/parameters/At"
      responses:
        "200": { description: "Its key, columns, indexes, size and URL" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/rows:
    parameters:
      - $ref: "#/components/parameters/Table"
    get:
      summary: Read rows
      parameters:
        - $ref: "#/components/parameters/Columns"
        - { name: where, in: query, schema: { type: string }, description: "An SQL predicate" }
        - { name: offset, in: query, schema: { type: integer, format: int64 } }
        - { name: limit, in: query, schema: { type: integer, format: int64 } }
        - $ref: "#/components/parameters/TableVersion"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/FrameFormat"
      responses:
        "200": { $ref: "#/components/responses/Frame" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Write rows, wholly or not at all
      parameters:
        - { name: mode, in: query, schema: { enum: [append, overwrite, upsert, update, delete], default: append } }
        - { name: create, in: query, schema: { type: boolean }, description: "Create the table if there is none" }
        - $ref: "#/components/parameters/Key"
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      requestBody: { $ref: "#/components/requestBodies/Rows" }
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/delete:
    parameters:
      - $ref: "#/components/parameters/Table"
    post:
      summary: Delete the rows for which a predicate holds
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [where]
              properties:
                where: { type: string }
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/take:
    parameters:
      - $ref: "#/components/parameters/Table"
    post:
      summary: Read the rows at these positions, in this order
      parameters:
        - $ref: "#/components/parameters/Columns"
        - $ref: "#/components/parameters/TableVersion"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/FrameFormat"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [positions]
              properties:
                positions: { type: array, items: { type: integer, format: int64 } }
      responses:
        "200": { $ref: "#/components/responses/Frame" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/get:
    parameters:
      - $ref: "#/components/parameters/Table"
    post:
      summary: Read the rows with the body's keys, in that order
      parameters:
        - $ref: "#/components/parameters/Columns"
        - $ref: "#/components/parameters/TableVersion"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/FrameFormat"
      requestBody: { $ref: "#/components/requestBodies/Rows" }
      responses:
        "200": { $ref: "#/components/responses/Frame" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/blobs/{column}:
    parameters:
      - $ref: "#/components/parameters/Table"
      - { name: column, in: path, required: true, schema: { type: string } }
    get:
      summary: Read one blob, or with a Range header some of it
      parameters:
        - { name: position, in: query, schema: { type: integer, format: int64 } }
        - { name: key, in: query, schema: { type: array, items: { type: string } }, description: "A value for each column of the key" }
        - $ref: "#/components/parameters/TableVersion"
        - $ref: "#/components/parameters/At"
      responses:
        "200": { description: "The bytes; 206 for a range" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/columns:
    parameters:
      - $ref: "#/components/parameters/Table"
    post:
      summary: Add the body's columns, and fill them from its rows by key
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      requestBody: { $ref: "#/components/requestBodies/Rows" }
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      summary: Refill columns from the body's rows by key
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      requestBody: { $ref: "#/components/requestBodies/Rows" }
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/columns/{column}:
    parameters:
      - $ref: "#/components/parameters/Table"
      - { name: column, in: path, required: true, schema: { type: string } }
    patch:
      summary: Rename a column
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: { type: string }
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Drop a column
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/indexes/{column}:
    parameters:
      - $ref: "#/components/parameters/Table"
      - { name: column, in: path, required: true, schema: { type: string } }
    put:
      summary: Index a column
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                kind: { enum: [btree, bitmap], default: btree }
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Drop an index
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - $ref: "#/components/parameters/ExpectedVersion"
      responses:
        "200": { $ref: "#/components/responses/Written" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/versions:
    parameters:
      - $ref: "#/components/parameters/Table"
    get:
      summary: List versions
      parameters:
        - { name: after, in: query, schema: { type: integer, format: int64 } }
        - { name: limit, in: query, schema: { type: integer, format: int64 } }
      responses:
        "200": { description: "A page of versions, each with its rows and time" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/maintain:
    parameters:
      - $ref: "#/components/parameters/Table"
    post:
      summary: Compact a table and refresh its indexes now
      parameters:
        - $ref: "#/components/parameters/RequestId"
      responses:
        "200": { description: "What was done" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/maintain:
    post:
      summary: Maintain every table
      responses:
        "200": { description: "What was done to each" }
        default: { $ref: "#/components/responses/Problem" }
components:
  requestBodies:
    Rows:
      required: true
      content:
        application/x-ndjson: {}
        text/csv: {}
        application/vnd.apache.arrow.stream: {}
        application/vnd.apache.parquet: {}
  parameters:
    Table: { name: table, in: path, required: true, schema: { type: string } }
    TableVersion: { name: version, in: query, schema: { type: integer, format: int64 } }
    At: { name: at, in: query, schema: { type: string, format: date-time } }
    Columns: { name: column, in: query, schema: { type: array, items: { type: string } } }
    Key: { name: key, in: query, schema: { type: array, items: { type: string } } }
    RequestId: { name: Idempotency-Key, in: header, schema: { type: string } }
    ExpectedVersion: { name: expected_version, in: query, schema: { type: integer, format: int64 } }
    Dataset: { name: dataset, in: path, required: true, schema: { type: string } }
    DatasetVersion: { name: version, in: query, schema: { type: integer, format: int64 } }
    FrameFormat: { name: format, in: query, schema: { enum: [jsonl, csv, arrow, parquet] } }
  responses:
    Written:
      description: The request's outcome
      content:
        application/json:
          schema: { $ref: "#/components/schemas/OutcomeView" }
    Problem:
      description: The cause of a refusal or a failure
      content:
        application/problem+json: {}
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
