openapi: 3.1.0
info:
  title: Weir
  version: "1"
  description: >
    Ingestion, devices, quarantine, feeds and monitoring. Answers may gain fields. Ids in paths are percent-encoded UTF-8;
    or the path has `-` in place of the id, and the query has it as `id`. `Weir-Authorization` may stand for `Authorization`.
    A list has a relative `Link` header with `rel="next"` while there may be more.
    A query parameter or a body that an operation does not list gets 400, and so does a parameter given twice.
servers: [{ url: . }]
security: [{ bearer: [] }, { basic: [] }]

paths:
  /devices/{id}/readings:
    parameters: [{ $ref: "#/components/parameters/Device" }]
    post:
      tags: [ingestion]
      operationId: postReading
      summary: Take one reading, of any media type
      description: Needs Idempotency-Key or Weir-Time, and the device's secret if it has one.
      security: [{}, { bearer: [] }, { basic: [] }]
      parameters:
        - { name: Idempotency-Key, in: header, schema: { type: string } }
        - { name: Weir-Time, in: header, description: RFC 3339 or milliseconds since 1970, schema: { type: string } }
        - { name: Content-Digest, in: header, description: RFC 9530, schema: { type: string } }
      requestBody: { content: { "*/*": {} } }
      responses:
        "202": { $ref: "#/components/responses/Staged" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [devices]
      operationId: readHistory
      summary: A device's stored readings, by device time
      parameters:
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - { name: order, in: query, schema: { type: string, enum: [asc, desc] } }
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page. Only an empty one is the last. CSV has the whole period, unless limit is given.
          content:
            application/cloudevents-batch+json: { schema: { type: array, items: { $ref: "#/components/schemas/Entry" } } }
            text/csv: {}
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [devices]
      operationId: deleteReadings
      summary: Delete one period of a device's readings
      parameters:
        - { name: from, in: query, required: true, description: RFC 3339 or milliseconds since 1970, schema: { type: string } }
        - { name: to, in: query, required: true, description: As from; excluded, schema: { type: string } }
      responses:
        "202": { description: "They are no longer served, and their rows go in the background." }
        default: { $ref: "#/components/responses/Problem" }
  /devices/{id}/series:
    parameters: [{ $ref: "#/components/parameters/Device" }]
    get:
      tags: [devices]
      operationId: readSeries
      summary: The numbers of one field, summed up by step
      parameters:
        - { name: field, in: query, required: true, description: "A name, a JSON Pointer, or empty for a bare number", schema: { type: string } }
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - { name: step, in: query, description: "As in 30s, 15m, 1h or 1d", schema: { type: string, default: 1h } }
        - { name: zone, in: query, description: Where steps of days begin, schema: { type: string, default: UTC } }
      responses:
        "200":
          description: Each step that has numbers, oldest first.
          content:
            application/json: { schema: { type: array, items: { $ref: "#/components/schemas/SeriesPoint" } } }
            text/csv: {}
        default: { $ref: "#/components/responses/Problem" }
  /events:
    post:
      tags: [ingestion]
      operationId: postEvents
      summary: Take CloudEvents, whose source is the device and whose id is the key
      security: [{}, { bearer: [] }, { basic: [] }]
      requestBody: { $ref: "#/components/requestBodies/Events" }
      responses:
        "202": { $ref: "#/components/responses/Staged" }
        default: { $ref: "#/components/responses/Problem" }
  /sources/{name}:
    description: >
      Also any path below it. The source's format decides which paths, query parameters and headers it takes.
      The secret may also go as `Authorization: Token`, and for `influx` as the parameter `p`.
    parameters: [{ $ref: "#/components/parameters/Name" }]
    post:
      tags: [ingestion]
      operationId: postToSource
      summary: Take a message in a source's own format
      security: [{ bearer: [] }, { basic: [] }, { query: [] }]
      parameters:
        - { name: Idempotency-Key, in: header, schema: { type: string } }
        - { name: Weir-Time, in: header, description: RFC 3339 or milliseconds since 1970, schema: { type: string } }
      requestBody: { content: { "*/*": {} } }
      responses:
        "200": { description: "As 202, for osmand, and for owntracks with an empty array.", content: { application/json: {} } }
        "202": { $ref: "#/components/responses/Staged" }
        "204": { description: "As 202, for influx." }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [ingestion]
      operationId: reportPosition
      summary: Take a position in the query, if the source's format is osmand
      security: [{ bearer: [] }, { basic: [] }, { query: [] }]
      responses:
        "200": { description: "Committed and flushed, for a resend too." }
        default: { $ref: "#/components/responses/Problem" }

  /devices:
    get:
      tags: [devices]
      operationId: listDevices
      summary: List or search the registered devices
      parameters:
        - { name: q, in: query, description: "A part of an id or name, in any case", schema: { type: string } }
        - { name: silentFor, in: query, description: "Only those whose newest reading was received longer ago, as in 1h", schema: { type: string } }
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page, in the order of ids. That of a search may be empty and still have a next.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Device" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /devices/{id}:
    parameters: [{ $ref: "#/components/parameters/Device" }]
    get:
      tags: [devices]
      operationId: getDevice
      summary: One registered device
      responses:
        "200": { $ref: "#/components/responses/Device" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [devices]
      operationId: saveDevice
      summary: Register or change a device
      parameters:
        - { name: If-Match, in: header, description: Change only a device that exists, schema: { type: string, enum: ["*"] } }
      requestBody:
        description: An absent field stays as it is, and null restores its default.
        content:
          application/json:
            schema:
              type: object
              properties:
                name: { type: [string, "null"] }
                secret: { type: [string, "null"] }
                generateSecret: { type: [boolean, "null"], description: Set a random secret and return it this once }
                via: { type: [string, "null"] }
                enabled: { type: [boolean, "null"] }
                minIntervalMs: { type: [integer, "null"], minimum: 0, maximum: 86400000 }
                attributes: { type: [object, "null"] }
      responses:
        "200": { $ref: "#/components/responses/Device" }
        "201": { $ref: "#/components/responses/Device" }
        "412": { $ref: "#/components/responses/Problem", description: The device no longer exists. }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [devices]
      operationId: eraseDevice
      summary: Erase a device and all that it sent
      responses:
        "202": { description: "The device is gone, and its data goes in the background." }
        default: { $ref: "#/components/responses/Problem" }

  /quarantine:
    get:
      tags: [quarantine]
      operationId: listQuarantine
      summary: What waits, by device and reason
      parameters: [{ $ref: "#/components/parameters/After" }, { $ref: "#/components/parameters/Limit" }]
      responses:
        "200":
          description: A page, whose limit counts devices.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/HeldGroup" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /quarantine/release:
    post:
      tags: [quarantine]
      operationId: releaseAllQuarantine
      summary: Store the messages of up to 1,000 devices
      description: Without a reason it leaves what may be forged, is unwanted or is no reading. Post to the next link until there is none.
      parameters:
        - { name: register, in: query, description: "Register the unknown devices, without a secret", schema: { type: boolean } }
        - $ref: "#/components/parameters/Reason"
        - $ref: "#/components/parameters/UpTo"
        - $ref: "#/components/parameters/After"
      responses:
        "200":
          description: What this call did.
          content:
            application/json:
              schema:
                type: object
                properties:
                  devices: { type: integer }
                  registered: { type: integer }
                  stored: { type: integer }
                  duplicates: { type: integer }
                  kept: { type: integer, description: Messages that stay in quarantine }
        default: { $ref: "#/components/responses/Problem" }
  /quarantine/{id}:
    parameters: [{ $ref: "#/components/parameters/Device" }]
    get:
      tags: [quarantine]
      operationId: readQuarantine
      summary: A device's messages in quarantine, oldest first
      parameters: [{ $ref: "#/components/parameters/After" }, { $ref: "#/components/parameters/Limit" }]
      responses:
        "200":
          description: A page. Only an empty one is the last.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/HeldMessage" } } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [quarantine]
      operationId: dropQuarantine
      summary: Delete a device's messages in quarantine
      parameters: [{ $ref: "#/components/parameters/Reason" }, { $ref: "#/components/parameters/UpTo" }]
      responses:
        "200":
          description: How many were deleted.
          content: { application/json: { schema: { type: object, properties: { dropped: { type: integer } } } } }
        default: { $ref: "#/components/responses/Problem" }
  /quarantine/{id}/release:
    parameters: [{ $ref: "#/components/parameters/Device" }]
    post:
      tags: [quarantine]
      operationId: releaseQuarantine
      summary: Store a device's messages in quarantine
      description: Records with the reason unmapped are mapped again. One that still cannot be mapped returns to quarantine.
      parameters: [{ $ref: "#/components/parameters/Reason" }, { $ref: "#/components/parameters/UpTo" }]
      responses:
        "200":
          description: Where they went.
          content:
            application/json:
              schema: { type: object, properties: { stored: { type: integer }, duplicates: { type: integer } } }
        default: { $ref: "#/components/responses/Problem" }

  /feeds:
    get:
      tags: [feeds]
      operationId: listFeeds
      summary: The feeds that the token names
      responses:
        "200":
          description: All of them.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Feed" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /feeds/{name}:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      tags: [feeds]
      operationId: readFeed
      summary: Read a feed by poll, long poll, Server-Sent Events or Atom
      description: Accept chooses the form. A name that ends in .atom gives Atom too, which takes only archive, subject and type.
      security: [{ bearer: [] }, { basic: [] }, { query: [] }]
      parameters:
        - { name: lastEventId, in: query, description: "A cursor, or now. Absent is the start", schema: { type: string } }
        - { name: timeout, in: query, description: Milliseconds to wait for news, schema: { type: integer } }
        - { name: archive, in: query, description: "For Atom, as a link gave it", schema: { type: string } }
        - { name: subject, in: query, schema: { type: string } }
        - { name: type, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Entries, oldest first. Only an empty page means caught up.
          content:
            application/cloudevents-batch+json: { schema: { type: array, items: { $ref: "#/components/schemas/Entry" } } }
            text/event-stream: {}
            application/atom+xml: {}
        "304": { description: The page has the ETag given. }
        "410": { $ref: "#/components/responses/Problem", description: Going on from this cursor would skip entries. }
        default: { $ref: "#/components/responses/Problem" }
    put:
      tags: [feeds]
      operationId: createFeed
      summary: Create a feed, or set its retention
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kind]
              properties: { kind: { type: string, enum: [event, state] }, retention: { type: string, format: duration } }
      responses:
        "200": { $ref: "#/components/responses/Feed" }
        "201": { $ref: "#/components/responses/Feed" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      tags: [feeds]
      operationId: appendToFeed
      summary: Append CloudEvents, once for each source and id
      requestBody: { $ref: "#/components/requestBodies/Events" }
      responses:
        "200":
          description: Committed.
          content:
            application/json:
              schema:
                type: object
                properties: { appended: { type: integer }, duplicates: { type: integer }, end: { type: string } }
        default: { $ref: "#/components/responses/Problem" }
  /feeds/{name}/compact:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    post:
      tags: [feeds]
      operationId: compactFeed
      summary: Apply compaction or retention now
      responses:
        "200": { $ref: "#/components/responses/Feed" }
        default: { $ref: "#/components/responses/Problem" }
  /tokens:
    get:
      tags: [feeds]
      operationId: listTokens
      summary: The consumer tokens, without their secrets
      responses:
        "200":
          description: All of them.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Token" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      tags: [feeds]
      operationId: issueToken
      summary: Make a consumer token
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } }
      responses:
        "201":
          description: The token, with its secret this once.
          content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } }
        default: { $ref: "#/components/responses/Problem" }
  /tokens/{name}:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    delete:
      tags: [feeds]
      operationId: revokeToken
      summary: Revoke a consumer token
      responses:
        "204": { description: Revoked. }
        default: { $ref: "#/components/responses/Problem" }

  /health:
    get:
      tags: [monitoring]
      operationId: getHealth
      summary: Whether this node can do its roles
      security: [{}, { bearer: [] }, { basic: [] }]
      responses:
        "200":
          description: It can.
          content: { application/json: { schema: { type: object, properties: { status: { type: string, enum: [ok] } } } } }
        default: { $ref: "#/components/responses/Problem" }
  /status:
    get:
      tags: [monitoring]
      operationId: getStatus
      summary: The diagnosis, and the ledger as storage has it now
      description: Takes the admin token or a monitor token.
      responses:
        "200":
          description: The status.
          content: { application/json: { schema: { $ref: "#/components/schemas/Status" } } }
        default: { $ref: "#/components/responses/Problem" }
  /pipeline:
    get:
      tags: [monitoring]
      operationId: getPipeline
      summary: The status from memory, with the last five minutes
      responses:
        "200":
          description: The ledger's fields are as of countedAt, and absent until storage has answered once.
          content: { application/json: { schema: { $ref: "#/components/schemas/Pipeline" } } }
        default: { $ref: "#/components/responses/Problem" }
  /activity:
    get:
      tags: [monitoring]
      operationId: rankDevices
      summary: The devices that stand out, as this node has seen them
      parameters: [{ $ref: "#/components/parameters/Limit" }]
      responses:
        "200":
          description: Four rankings, and the devices that were refused last.
          content:
            application/json:
              schema:
                type: object
                properties:
                  watched: { type: integer }
                  noisiest: { $ref: "#/components/schemas/Standings" }
                  resending: { $ref: "#/components/schemas/Standings" }
                  silent: { $ref: "#/components/schemas/Standings" }
                  clockOff: { $ref: "#/components/schemas/Standings" }
                  refused: { $ref: "#/components/schemas/Refusals" }
        default: { $ref: "#/components/responses/Problem" }
  /activity/{id}:
    parameters: [{ $ref: "#/components/parameters/Device" }]
    get:
      tags: [monitoring]
      operationId: getActivity
      summary: What this node has seen of one device, registered or not
      responses:
        "200":
          description: Its activity.
          content: { application/json: { schema: { $ref: "#/components/schemas/Activity" } } }
        default: { $ref: "#/components/responses/Problem" }
  /bus:
    get:
      tags: [monitoring]
      operationId: getBus
      summary: The bus's counts and services; 404 on a node without one
      responses:
        "200":
          description: Counts are since the start.
          content: { application/json: { schema: { $ref: "#/components/schemas/Bus" } } }
        default: { $ref: "#/components/responses/Problem" }
  /metrics:
    get:
      tags: [monitoring]
      operationId: getMetrics
      summary: Metrics for Prometheus
      description: Takes the admin token or a monitor token.
      responses:
        "200": { description: Prometheus's text format., content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /openapi.yaml:
    get:
      tags: [console]
      operationId: getOpenApi
      summary: This document
      responses:
        "200": { description: OpenAPI 3.1., content: { application/yaml: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /:
    get:
      tags: [console]
      operationId: getConsole
      summary: The console
      security: []
      responses:
        "200": { description: Its page., content: { text/html: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /console/{name}:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      tags: [console]
      operationId: getConsoleFile
      summary: A file of the console
      security: []
      responses:
        "200": { description: The file., content: { text/javascript: {}, text/css: {}, image/svg+xml: {} } }
        default: { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: "The admin token, a consumer token, or a device's secret" }
    basic: { type: http, scheme: basic, description: "The same as the password, with any user name" }
    query: { type: apiKey, in: query, name: access_token, description: A consumer token }

  parameters:
    Device: { name: id, in: path, required: true, description: 1 to 128 bytes of UTF-8, schema: { type: string } }
    Name: { name: name, in: path, required: true, schema: { type: string } }
    From: { name: from, in: query, description: RFC 3339 or milliseconds since 1970, schema: { type: string } }
    To: { name: to, in: query, description: As from; excluded, schema: { type: string } }
    After: { name: after, in: query, description: As the last page's Link gave it, schema: { type: string } }
    Limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000 } }
    Reason: { name: reason, in: query, description: Only messages with this reason, schema: { $ref: "#/components/schemas/Reason" } }
    UpTo: { name: upTo, in: query, description: Only messages up to this lastNumber, schema: { type: integer, minimum: 0 } }

  requestBodies:
    Events:
      description: CloudEvents 1.0. With any other media type, the attributes are in ce- headers and the body is the data. Without such headers, application/json is one event or an array.
      content:
        application/cloudevents+json: { schema: { $ref: "#/components/schemas/Entry" } }
        application/cloudevents-batch+json: { schema: { type: array, items: { $ref: "#/components/schemas/Entry" } } }
        "*/*": {}

  responses:
    Staged:
      description: Committed and flushed, for a resend too.
      headers:
        Weir-Pause: { description: Milliseconds to wait before the next request, schema: { type: integer } }
    Device:
      description: The device.
      content: { application/json: { schema: { $ref: "#/components/schemas/Device" } } }
    Feed:
      description: The feed.
      content: { application/json: { schema: { $ref: "#/components/schemas/Feed" } } }
    Problem:
      description: An error, whose detail names the cause.
      headers:
        Retry-After: { description: "Seconds to wait, with 429 and 503", schema: { type: integer } }
      content:
        application/problem+json:
          schema:
            type: object
            required: [status, detail]
            properties:
              type: { type: string }
              title: { type: string }
              status: { type: integer }
              detail: { type: string }

  schemas:
    Time: { type: string, format: date-time }
    Device:
      type: object
      required: [id, enabled, hasSecret, minIntervalMs, attributes, registeredAt]
      properties:
        id: { type: string }
        name: { type: [string, "null"] }
        enabled: { type: boolean }
        hasSecret: { type: boolean }
        secret: { type: string, description: Only in the answer to generateSecret }
        via: { type: [string, "null"], description: "Its way in, such as native, http or any" }
        minIntervalMs: { type: integer }
        attributes: { type: object, additionalProperties: true }
        registeredAt: { $ref: "#/components/schemas/Time" }
        lastReceivedAt: { $ref: "#/components/schemas/Time", description: Only with silentFor }
        activity: { $ref: "#/components/schemas/Activity" }
    SeriesPoint:
      type: object
      required: [time, count, min, max, avg, sum, first, last]
      properties:
        time: { $ref: "#/components/schemas/Time", description: The start of the step }
        count: { type: integer }
        min: { type: number }
        max: { type: number }
        avg: { type: number }
        sum: { type: number }
        first: { type: number }
        last: { type: number }
    Activity:
      description: Null for a device that has sent this node nothing. Counts are of messages in about the last minute.
      type: [object, "null"]
      properties:
        device: { type: string }
        lastSeenAt: { $ref: "#/components/schemas/Time" }
        messages: { type: integer }
        resends: { type: integer }
        turnedAway: { type: integer }
        clockOffsetMs: { type: [integer, "null"], description: Device time less the time of receipt }
        silent: { type: boolean }
    Standings:
      type: object
      properties:
        matching: { type: integer, description: How many devices are in the whole ranking }
        devices: { type: array, items: { $ref: "#/components/schemas/Activity" } }
    Refusals:
      type: object
      properties:
        matching: { type: integer, maximum: 1000 }
        devices:
          type: array
          items:
            type: object
            properties:
              device: { type: string }
              reason: { type: string, enum: [wrong_secret, disabled, unknown_device, too_large, wrong_way_in] }
              at: { $ref: "#/components/schemas/Time" }
              times: { type: integer }
    Reason:
      type: string
      enum: [unknown_device, disabled_device, unproven_sender, undecodable, unmapped, rejected, unstorable, damaged]
    HeldGroup:
      type: object
      properties:
        device: { type: string }
        reason: { $ref: "#/components/schemas/Reason" }
        detail: { type: string }
        messages: { type: integer }
        lastNumber: { type: integer, description: The number of the last of them }
        firstReceivedAt: { $ref: "#/components/schemas/Time" }
        lastReceivedAt: { $ref: "#/components/schemas/Time" }
    HeldMessage:
      type: object
      properties:
        number: { type: integer }
        reason: { $ref: "#/components/schemas/Reason" }
        detail: { type: string }
        receivedAt: { $ref: "#/components/schemas/Time" }
        via: { type: [string, "null"], description: "The transport or source by which it came" }
        messageId: { type: string }
        deviceTimeMs: { type: integer }
        deviceTime: { $ref: "#/components/schemas/Time" }
        attributes: { type: object, additionalProperties: true }
        contentType: { type: string }
        data: { description: "The payload, if it is valid JSON and labelled so" }
        data_base64: { type: string }
    Feed:
      type: object
      required: [name, kind, end]
      properties:
        name: { type: string }
        kind: { type: string, enum: [event, state] }
        retention: { type: string, format: duration }
        end: { type: string, description: The cursor of its end }
    Entry:
      description: A CloudEvent. In a feed, its id is the cursor.
      type: object
      required: [specversion, id, source, type]
      additionalProperties: true
      properties:
        specversion: { type: string, enum: ["1.0"] }
        id: { type: string }
        source: { type: string }
        type: { type: string }
        subject: { type: string }
        time: { $ref: "#/components/schemas/Time" }
        devicetime: { $ref: "#/components/schemas/Time" }
        receivedtime: { $ref: "#/components/schemas/Time" }
        messageid: { type: string }
        method: { type: string, description: DELETE for a tombstone }
        datacontenttype: { type: string }
        data: { description: "The payload, if it is valid JSON and labelled so" }
        data_base64: { type: string }
    Token:
      type: object
      required: [name]
      properties:
        name: { type: string }
        read: { type: array, items: { type: string } }
        append: { type: array, items: { type: string } }
        devices:
          description: >
            Prefixes of device ids, each of 1 to 128 bytes. They confine the built-in feeds, and open those devices' history
            and series. Without read, the token reads all three built-in feeds. Absent if the token is not confined.
          type: array
          minItems: 1
          maxItems: 100
          items: { type: string, minLength: 1 }
        monitor: { type: boolean, description: "It reads /status and /metrics, and takes no feeds or devices" }
        createdAt: { type: string, format: date-time, readOnly: true }
        secret: { type: string, readOnly: true }
    Throttling: { type: string, enum: [open, pacing, shedding, refusing] }
    Step: { type: [string, "null"], enum: [verify, stage, take, lookup, store, publish, null] }
    Status:
      type: object
      required: [summary, condition, throttling, steps, roles]
      properties:
        summary: { type: string, description: One sentence for people; its wording may change }
        condition: { type: string, enum: [idle, flowing, catching_up, slow, failing] }
        bottleneck: { $ref: "#/components/schemas/Step" }
        drainMs: { type: [integer, "null"], description: Null unless the backlog is shrinking }
        staged: { type: integer, description: The sum of the six counts below }
        backlog: { type: integer }
        stored: { type: integer }
        duplicates: { type: integer }
        quarantined: { type: integer }
        erased: { type: integer }
        dropped: { type: integer }
        backlogAgeMs: { type: integer }
        throttling:
          type: object
          properties:
            stage: { $ref: "#/components/schemas/Throttling" }
            reason: { type: [string, "null"], enum: [commit_delay, bytes_in_flight, backlog, free_disk, null] }
            level: { type: number, description: Load as a share of its limit }
        steps:
          description: Over the last five seconds.
          type: array
          items:
            type: object
            properties:
              step: { $ref: "#/components/schemas/Step" }
              perSecond: { type: number }
              batchMs: { type: number }
              busy: { type: number, minimum: 0, maximum: 1 }
        roles: { type: array, items: { type: string, enum: [receive, settle, feeds, bus] } }
        sources: { type: array, items: { $ref: "#/components/schemas/SourceStatus" } }
        consumers: { type: array, items: { $ref: "#/components/schemas/ConsumerStatus" } }
        outbox:
          description: Events that hosts have committed, and that are not in their feeds yet.
          type: object
          properties:
            backlog: { type: integer }
            backlogAgeMs: { type: integer }
            missingFeeds: { type: array, items: { type: string } }
        connections:
          description: Open connections of devices, for each transport that listens.
          type: object
          properties:
            mqtt: { type: integer }
            tcp: { type: integer }
        warnings:
          description: Faults that leave the node healthy, such as a changed file that cannot be reloaded.
          type: array
          items: { type: string }
    ConsumerStatus:
      type: object
      properties:
        name: { type: string }
        feed: { type: string }
        cursor: { type: string }
        lag: { type: integer, description: How many positions the feed's end is past the cursor }
        lagAgeMs: { type: integer }
        failures: { type: integer, description: Since the cursor last moved }
        lastError:
          type: object
          properties:
            message: { type: string }
            at: { $ref: "#/components/schemas/Time" }
            entry: { type: [string, "null"], description: The id of the entry at fault }
    SourceStatus:
      description: stored, duplicates and quarantined are the store's, as of a second ago. The rest are this node's, since it started.
      type: object
      properties:
        name: { type: string }
        received: { type: integer, description: "Records acknowledged, the ignored ones too" }
        stored: { type: integer }
        duplicates: { type: integer }
        ignored: { type: integer }
        quarantined: { type: integer }
        unidentified: { type: integer, description: "Records with neither time nor id, whose resends are stored again" }
        lastError: { type: [string, "null"] }
        lastErrorAt: { type: [string, "null"], format: date-time }
        broker:
          description: Null if the source does not subscribe; standby if it is not this node's turn to.
          type: [string, "null"]
          enum: [connected, disconnected, standby, null]
    Pipeline:
      allOf: [{ $ref: "#/components/schemas/Status" }]
      type: object
      properties:
        sampledAt: { $ref: "#/components/schemas/Time" }
        countedAt: { $ref: "#/components/schemas/Time" }
        backlogNow: { type: integer, description: "The last count, with what this node has staged and released since" }
        duplicatesPerSecond: { type: number }
        answersPerSecond:
          type: object
          properties:
            accepted: { type: number }
            paced: { type: number }
            deferred: { type: number }
            unavailable: { type: number }
            refused: { type: number }
        problems: { type: array, items: { type: string } }
        history:
          description: One item a second. staged, settled and deferred are messages a second.
          type: array
          items:
            type: object
            properties:
              atMs: { type: integer }
              staged: { type: number }
              settled: { type: number }
              deferred: { type: number }
              backlog: { type: integer }
              throttling: { $ref: "#/components/schemas/Throttling" }
    Bus:
      type: object
      properties:
        connections: { type: integer }
        subscriptions: { type: integer }
        usedBytes: { type: integer }
        pending: { type: integer }
        published: { type: integer }
        delivered: { type: integer }
        dropped: { type: integer }
        pauses: { type: integer }
        peersDropped: { type: integer }
        requests: { type: integer }
        replies: { type: integer }
        resends: { type: integer }
        expiries: { type: integer }
        nacks: { type: object, description: By reason, additionalProperties: { type: integer } }
        services:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              instances: { type: integer }
              busy: { type: integer }
              waiting: { type: integer }
