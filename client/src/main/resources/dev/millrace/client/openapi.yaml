# Long lists that operations share are YAML aliases, of which the generator takes 50. The server sends them written out.
openapi: 3.1.0
info:
  title: Millrace
  version: v1
  license: {name: Apache-2.0, identifier: Apache-2.0}
  description: |
    A function catalog and statement service for Flink SQL that clients of Confluent Manager for Apache Flink can use.
    Every JSON body can also be sent (Content-Type) and received (Accept) as application/yaml.
    A reply's ETag is the environment's catalog revision. A request leaves out what is readOnly, even if it is required.
    x-role is the least role that an operation needs, and x-kind is the value of a resource's field kind.
    The other extensions guide the generation of the Java client and the console's types.

paths:
  /cmf/api/v1/environments:
    get:
      operationId: listEnvironments
      summary: List the environments in which the caller has a role
      x-role: SIGNED_IN
      x-page-of: Environment
      parameters: &listing
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/searchScope'
        - $ref: '#/components/parameters/fields'
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/EnvironmentPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: putEnvironment
      summary: Create an environment, or replace its settings
      x-role: INSTALLATION_ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Environment'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Environment'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: getEnvironment
      summary: Get an environment
      x-role: VIEWER
      parameters: [{$ref: '#/components/parameters/revision'}, {$ref: '#/components/parameters/at'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Environment'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteEnvironment
      summary: Delete an environment; with force, cancel its live statements too
      x-role: INSTALLATION_ADMIN
      parameters: &forcibleChange
        - $ref: '#/components/parameters/force'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: &deleted
        '204': {description: Deleted}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/compute-pools:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listPools
      summary: List compute pools
      x-role: VIEWER
      x-page-of: ComputePool
      parameters: &catalogListing
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/searchScope'
        - $ref: '#/components/parameters/fields'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/ComputePoolPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createPool
      summary: Create a compute pool
      x-role: ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ComputePool'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ComputePool'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/compute-pools/{pool}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/pool'}]
    get:
      operationId: getPool
      summary: Get a compute pool
      x-role: VIEWER
      parameters: [{$ref: '#/components/parameters/revision'}, {$ref: '#/components/parameters/at'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ComputePool'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updatePool
      summary: Change, suspend or resume a compute pool
      x-role: ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ComputePool'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ComputePool'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deletePool
      summary: Delete a compute pool that no statement needs
      x-role: ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      responses: *deleted
  /cmf/api/v1/environments/{env}/artifacts:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listArtifacts
      summary: List artifacts, each at its latest version
      x-role: VIEWER
      x-page-of: Artifact
      parameters: *catalogListing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/ArtifactPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createArtifact
      summary: Upload a new artifact
      x-role: DEVELOPER
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {$ref: '#/components/requestBodies/Upload'}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Artifact'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/artifacts/{artifact}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/artifact'}]
    get:
      operationId: getArtifact
      summary: Get one version of an artifact
      x-role: VIEWER
      parameters: &versionRead
        - $ref: '#/components/parameters/version'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Artifact'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateArtifact
      summary: Upload a new version, or change labels
      x-role: DEVELOPER
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {$ref: '#/components/requestBodies/Upload'}
      responses:
        '200': {description: No new version, content: {application/json: {schema: {$ref: '#/components/schemas/Artifact'}}}}
        '201': {description: A new version, content: {application/json: {schema: {$ref: '#/components/schemas/Artifact'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteArtifact
      summary: Delete one version, or all
      x-role: DEVELOPER
      parameters:
        - $ref: '#/components/parameters/versionOrAll'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/environments/{env}/artifacts/{artifact}/versions:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/artifact'}]
    get:
      operationId: listArtifactVersions
      summary: List an artifact's versions, newest first
      x-role: VIEWER
      x-page-of: Artifact
      parameters:
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/fields'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/ArtifactPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/artifacts/{artifact}/content:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/artifact'}]
    get:
      operationId: downloadArtifact
      summary: Download a version's bytes
      x-role: DEVELOPER
      parameters: *versionRead
      responses:
        '200': {description: The file, content: {application/octet-stream: {}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/artifacts/{artifact}/functions:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/artifact'}]
    post:
      operationId: registerFunctions
      summary: Register an artifact's function classes, all of them or none
      x-role: DEVELOPER
      parameters:
        - $ref: '#/components/parameters/version'
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Registration'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/FunctionList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/artifacts/{artifact}/deploy-plan:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/artifact'}]
    post:
      operationId: planDeploy
      summary: Say what would make an artifact's functions match a JAR, and change nothing
      x-role: VIEWER
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/DeployRequest'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/DeployPlan'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/staged-jars:
    parameters: [{$ref: '#/components/parameters/env'}]
    post:
      operationId: stageJar
      summary: Store a JAR's bytes for a project or a comparison to name, and change nothing
      description: Bytes that no artifact takes up are removed after a day.
      x-role: DEVELOPER
      requestBody: {$ref: '#/components/requestBodies/Upload'}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ProjectJar'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/project-plan:
    parameters: [{$ref: '#/components/parameters/env'}]
    post:
      operationId: planProject
      summary: Say what applying a project would do, and change nothing
      description: The environment need not exist yet.
      x-role: DEVELOPER
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Project'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ProjectPlan'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/project-apply:
    parameters: [{$ref: '#/components/parameters/env'}]
    post:
      operationId: applyProject
      summary: Make all of a project's changes in one transaction, or none
      description: It answers once that is committed. The inserts start and upgrade afterwards.
      x-role: DEVELOPER
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Project'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/RevisionRange'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/project-export:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: exportProject
      summary: Describe the environment as a project, with its secrets masked
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ProjectExport'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/revert:
    parameters: [{$ref: '#/components/parameters/env'}]
    post:
      operationId: revertCatalog
      summary: Undo what a range of revisions did to databases, tables, views and functions
      description: It is refused if one of those objects has changed again since. Artifacts and statements stay as they are.
      x-role: DEVELOPER
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/RevisionRange'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/RevisionRange'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/comparisons:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listComparisons
      summary: List comparisons, without their findings
      x-role: DEVELOPER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ComparisonList'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createComparison
      summary: Start calling the catalog's functions and those of a candidate JAR on the same input
      description: It really calls both versions. It writes to no table, commits no offset and changes nothing in the catalog.
      x-role: DEVELOPER
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Comparison'}}}}
      responses:
        '201': {description: Started, content: {application/json: {schema: {$ref: '#/components/schemas/Comparison'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/comparisons/{comparison}:
    parameters: [{$ref: '#/components/parameters/env'}, {name: comparison, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getComparison
      summary: Get what a comparison has found so far
      x-role: DEVELOPER
      parameters:
        - {name: wait, in: query, description: How many milliseconds to wait for its end., schema: {type: integer, minimum: 0, maximum: 30000, default: 0}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Comparison'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteComparison
      summary: Delete a comparison, and cancel its jobs
      x-role: DEVELOPER
      responses: *deleted
  /cmf/api/v1/artifact-name:
    get:
      operationId: nameArtifact
      summary: Give the artifact name that every release of a file has in common
      x-role: SIGNED_IN
      parameters:
        - {name: file, in: query, required: true, description: The file's name., schema: {type: string}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ArtifactName'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/function-changes:
    parameters: [{$ref: '#/components/parameters/env'}]
    post:
      operationId: changeFunctions
      summary: Register, replace and drop functions, all of them or none
      x-role: DEVELOPER
      parameters: &databaseChange
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/FunctionChanges'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/FunctionList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/functions:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listFunctions
      summary: List functions
      x-role: VIEWER
      x-page-of: Function
      parameters: &databaseListing
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/searchScope'
        - $ref: '#/components/parameters/fields'
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/FunctionPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createFunction
      summary: Register a function
      x-role: DEVELOPER
      parameters: *databaseChange
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Function'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Function'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/functions/{function}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/function'}]
    get:
      operationId: getFunction
      summary: Get a function, with its signatures and users
      x-role: VIEWER
      parameters: &databaseRead
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Function'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: replaceFunction
      summary: Swap a function's class or JARs in one event
      x-role: DEVELOPER
      parameters: *databaseChange
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Function'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Function'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: dropFunction
      summary: Drop a function
      x-role: DEVELOPER
      parameters: *databaseChange
      responses: *deleted
  /cmf/api/v1/environments/{env}/functions/{function}/upgrade:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/function'}]
    post:
      operationId: upgradeFunctionUsers
      summary: Upgrade every insert that runs an outdated version of the function
      x-role: DEVELOPER
      parameters: *databaseChange
      responses:
        '202': {description: Those being upgraded, content: {application/json: {schema: {$ref: '#/components/schemas/StatementList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/catalog:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: getCatalog
      summary: Get the catalog's name and databases
      x-role: VIEWER
      parameters: [{$ref: '#/components/parameters/revision'}, {$ref: '#/components/parameters/at'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Catalog'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/tables:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listTables
      summary: List tables
      x-role: VIEWER
      x-page-of: Table
      parameters: *databaseListing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/TablePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/tables/{table}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/table'}]
    get:
      operationId: getTable
      summary: Get a table
      x-role: VIEWER
      parameters: *databaseRead
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Table'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/views:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listViews
      summary: List views
      x-role: VIEWER
      x-page-of: View
      parameters: *databaseListing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/ViewPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/views/{view}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/view'}]
    get:
      operationId: getView
      summary: Get a view
      x-role: VIEWER
      parameters: *databaseRead
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/View'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/history:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listHistory
      summary: List catalog events, oldest first
      x-role: VIEWER
      x-page-of: Event
      parameters: &historyListing
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/fields'
        - $ref: '#/components/parameters/object'
        - $ref: '#/components/parameters/type'
        - $ref: '#/components/parameters/principal'
        - $ref: '#/components/parameters/since'
        - $ref: '#/components/parameters/until'
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/EventPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/history/heads:
    get:
      operationId: listHeads
      summary: List the last revision and hash of every environment, deleted ones too
      x-role: INSTALLATION_ADMIN
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/HeadList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/snapshot:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: getSnapshot
      summary: Get the whole catalog, as `millrace audit replay` prints it
      x-role: VIEWER
      parameters:
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Snapshot'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/diff:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: getDiff
      summary: List the objects that differ between two revisions
      x-role: VIEWER
      x-page-of: Difference
      parameters:
        - {name: from, in: query, required: true, description: A revision., schema: {type: integer, format: int64, minimum: 0}}
        - {name: to, in: query, description: By default the latest., schema: {type: integer, format: int64, minimum: 0}}
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/DifferencePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/refusals:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listRefusals
      summary: List refused changes, newest first
      x-role: DEVELOPER
      x-page-of: Outcome
      parameters:
        - {name: type, in: query, description: The name of a request., schema: {type: string}}
        - $ref: '#/components/parameters/principal'
        - $ref: '#/components/parameters/since'
        - $ref: '#/components/parameters/until'
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/OutcomePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/commands/{command}:
    parameters: [{$ref: '#/components/parameters/env'}, {name: command, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getReply
      summary: Get the reply to a command id or Idempotency-Key
      x-role: DEVELOPER
      parameters:
        - {name: wait, in: query, description: How many milliseconds to wait for it., schema: {type: integer, minimum: 0, maximum: 30000, default: 0}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Outcome'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/functions/{function}/rollback:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/function'}]
    post:
      operationId: rollBackFunction
      summary: Give a function the class and bytes that it had at a revision
      x-role: DEVELOPER
      parameters:
        - {name: revision, in: query, required: true, description: The revision to go back to., schema: {type: integer, format: int64, minimum: 1}}
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Function'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/functions/{function}/lineage:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/function'}]
    get:
      operationId: getFunctionLineage
      summary: List the statements that ran it and the objects that use it
      x-role: VIEWER
      x-page-of: StatementLineage
      parameters: &objectLineage
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/LineagePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/tables/{table}/lineage:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/table'}]
    get:
      operationId: getTableLineage
      summary: List the statements that ran it and the objects that use it
      x-role: VIEWER
      x-page-of: StatementLineage
      parameters: *objectLineage
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/LineagePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/views/{view}/lineage:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/view'}]
    get:
      operationId: getViewLineage
      summary: List the statements that ran it and the objects that use it
      x-role: VIEWER
      x-page-of: StatementLineage
      parameters: *objectLineage
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/LineagePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/artifacts/{artifact}/lineage:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/artifact'}]
    get:
      operationId: getArtifactLineage
      summary: List the statements that ran it and the objects that use it
      x-role: VIEWER
      x-page-of: StatementLineage
      parameters:
        - $ref: '#/components/parameters/versionOrAll'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/LineagePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/lineage:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: getStatementLineage
      summary: Get the bytes and definitions that a statement ran, by its name or uid
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/StatementLineage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/script-statements:
    parameters: [{$ref: '#/components/parameters/env'}]
    post:
      operationId: splitScript
      summary: Split a script into its statements, and run none
      x-role: VIEWER
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Script'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ScriptStatements'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/script-steps:
    parameters: [{$ref: '#/components/parameters/env'}]
    post:
      operationId: planStep
      summary: Say what a client does for the next statement of a session, and run nothing
      x-role: VIEWER
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/StepRequest'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Step'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/lineage:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: getLineageGraph
      summary: Get what uses what, from artifact versions to live and stopped statements
      x-role: VIEWER
      parameters:
        - {name: finished, in: query, description: Adds the newest 100 statements that have ended, schema: {type: boolean}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/LineageGraph'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listStatements
      summary: List statements
      x-role: VIEWER
      x-page-of: Statement
      parameters:
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/searchScope'
        - $ref: '#/components/parameters/fields'
        - $ref: '#/components/parameters/computePool'
        - $ref: '#/components/parameters/phase'
        - $ref: '#/components/parameters/name'
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/StatementPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createStatement
      summary: Submit SQL, and wait up to 30 s until it is compiled or, for DDL, done
      x-role: ANALYST
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Statement'}}}}
      responses:
        '200': {description: Created; bad SQL is FAILED, content: {application/json: {schema: {$ref: '#/components/schemas/Statement'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: getStatement
      summary: Get a statement
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Statement'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateStatement
      summary: Stop, resume, rescale or redeploy a statement
      x-role: ANALYST
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/StatementUpdate'}}}}
      responses:
        '200': {description: Accepted}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteStatement
      summary: Cancel and delete a statement
      x-role: ANALYST
      parameters: *forcibleChange
      responses:
        '202': {description: Its job is still being cancelled}
        '204': {description: Deleted}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/results:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: getResults
      summary: Read a page of rows; one without nextPageToken is the last
      x-role: ANALYST
      parameters: [{$ref: '#/components/parameters/pageToken'}, {$ref: '#/components/parameters/wait'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/StatementResult'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/exceptions:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: getExceptions
      summary: Get the last ten exceptions, newest first
      x-role: ANALYST
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ExceptionList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/logs:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: getLogs
      summary: Get the newest lines that the statement's functions logged, oldest first
      x-role: ANALYST
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Log'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/metrics:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: getStatementMetrics
      summary: Get the figures of its current run, a verdict on them, and its last hour
      x-role: VIEWER
      parameters: [{$ref: '#/components/parameters/history'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/StatementMetrics'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/failed-calls:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: getFailedCalls
      summary: Get the arguments of the last call on which each of its functions threw
      x-role: DEVELOPER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/FailedCallList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/functions/{function}/metrics:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/function'}]
    get:
      operationId: getFunctionMetrics
      summary: Add up its calls in all statements by artifact version
      x-role: VIEWER
      parameters: [{$ref: '#/components/parameters/database'}, {$ref: '#/components/parameters/history'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/FunctionMetrics'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/metrics:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: getEnvironmentMetrics
      summary: Get the main figures of every live statement and of the functions that they call
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/EnvironmentMetrics'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/runs:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: listRuns
      summary: List which bytes ran from when to when, oldest first
      x-role: VIEWER
      x-page-of: Run
      parameters:
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/fields'
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/RunPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/upgrade:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    post:
      operationId: upgradeStatement
      summary: Move an insert to the current catalog or to other SQL, keeping its state
      x-role: DEVELOPER
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/UpgradeOptions'}}}}
      responses:
        '202': {description: Follow status.upgrade, content: {application/json: {schema: {$ref: '#/components/schemas/Statement'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/savepoints:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}]
    get:
      operationId: listSavepoints
      summary: List savepoints
      x-role: VIEWER
      x-page-of: Savepoint
      parameters: *listing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/SavepointPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: takeSavepoint
      summary: Start a savepoint
      x-role: DEVELOPER
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Savepoint'}}}}
      responses:
        '201': {description: Started, content: {application/json: {schema: {$ref: '#/components/schemas/Savepoint'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/statements/{statement}/savepoints/{savepoint}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/statement'}, {$ref: '#/components/parameters/savepoint'}]
    get:
      operationId: getSavepoint
      summary: Get a savepoint
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Savepoint'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteSavepoint
      summary: Delete a savepoint; with force, leave its files
      x-role: DEVELOPER
      parameters: *forcibleChange
      responses: *deleted
  /cmf/api/v1/system-information:
    get:
      operationId: getSystemInformation
      summary: Get the server's version
      x-role: SIGNED_IN
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/SystemInformation'}}}}
        default: {$ref: '#/components/responses/Error'}
  /health/live:
    get:
      operationId: live
      summary: Check that the process answers
      x-role: PUBLIC
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
        default: {$ref: '#/components/responses/Error'}
  /metrics:
    get:
      operationId: metrics
      summary: Get this instance's metrics in Prometheus' text format
      x-role: SIGNED_IN
      responses:
        '200': {description: OK, content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Error'}
  /health/ready:
    get:
      operationId: ready
      summary: Check that statements are accepted
      x-role: PUBLIC
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
        default: {$ref: '#/components/responses/Error'}
  /openapi.yaml:
    get:
      operationId: describe
      summary: Get this description
      x-role: PUBLIC
      responses:
        '200': {description: OK, content: {application/yaml: {}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/c3/auth-config:
    get:
      operationId: getAuthConfig
      summary: Say whether callers must authenticate
      x-role: PUBLIC
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/AuthConfig'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/c3/whoami:
    get:
      operationId: whoAmI
      summary: Say who the caller is, and with which roles
      x-role: SIGNED_IN
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/WhoAmI'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/tokens:
    get:
      operationId: listTokens
      summary: List API tokens
      x-role: INSTALLATION_ADMIN
      x-page-of: Token
      parameters: &listingByName
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/size'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/filter'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/fields'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/TokenPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createToken
      summary: Make an API token, which is shown only in this reply
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewToken'}}}}
      responses:
        '201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/tokens/{token}:
    parameters: [{$ref: '#/components/parameters/token'}]
    delete:
      operationId: revokeToken
      summary: Revoke an API token by its id
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/admins:
    get:
      operationId: listAdmins
      summary: List installation admins
      x-role: INSTALLATION_ADMIN
      x-page-of: Grant
      parameters: *listingByName
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/GrantPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/admins/{principal}:
    parameters: [{$ref: '#/components/parameters/grantee'}]
    put:
      operationId: grantAdmin
      summary: Make a principal an installation admin
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: revokeAdmin
      summary: Remove an installation admin, unless it is the last
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/environments/{env}/grants:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listGrants
      summary: List who has a role in the environment
      x-role: ADMIN
      x-page-of: Grant
      parameters: *listingByName
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/GrantPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/grants/{principal}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/grantee'}]
    put:
      operationId: grantRole
      summary: Set a principal's role
      x-role: ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: revokeRole
      summary: Take a principal's role away
      x-role: ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/admin-groups/{group}:
    parameters: [{$ref: '#/components/parameters/group'}]
    put:
      operationId: grantGroupAdmin
      summary: Make an OIDC group's members installation admins
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: revokeGroupAdmin
      summary: Remove an OIDC group from the installation admins
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/environments/{env}/group-grants/{group}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/group'}]
    put:
      operationId: grantGroupRole
      summary: Set an OIDC group's role
      x-role: ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: revokeGroupRole
      summary: Take an OIDC group's role away
      x-role: ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/sign-on/redirect:
    post:
      operationId: startRedirect
      summary: Start a browser's sign-in at the OIDC provider
      x-role: PUBLIC
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ReturnAddress'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Redirect'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/sign-on/code:
    post:
      operationId: redeemCode
      summary: Trade the code that the browser came back with for tokens
      x-role: PUBLIC
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ReturnedCode'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/sign-on/device:
    post:
      operationId: startDeviceFlow
      summary: Start a sign-in that is confirmed on another device
      x-role: PUBLIC
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/DeviceFlow'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/sign-on/device-poll:
    post:
      operationId: pollDeviceFlow
      summary: Ask whether that sign-in has been confirmed
      x-role: PUBLIC
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/DeviceCode'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/DeviceProgress'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/sign-on/renewal:
    post:
      operationId: renewSession
      summary: Trade a refresh token for new tokens
      x-role: PUBLIC
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Renewal'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/sign-on/end:
    post:
      operationId: endSession
      summary: Revoke a refresh token, and say where a browser signs out
      x-role: PUBLIC
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/SessionEnd'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/SignOutPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/secrets:
    get:
      operationId: listSecrets
      summary: List secrets
      x-role: INSTALLATION_ADMIN
      x-page-of: Secret
      parameters: *listingByName
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/SecretPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createSecret
      summary: Create a secret
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Secret'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Secret'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/secrets/{secret}:
    parameters: [{$ref: '#/components/parameters/secret'}]
    get:
      operationId: getSecret
      summary: Get a secret, with its values masked
      x-role: INSTALLATION_ADMIN
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Secret'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateSecret
      summary: Replace a secret's data; a masked value keeps the stored one
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Secret'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Secret'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteSecret
      summary: Delete a secret that is mapped nowhere
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/environments/{env}/secret-mappings:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listSecretMappings
      summary: List secret mappings
      x-role: VIEWER
      x-page-of: SecretMapping
      parameters: *listingByName
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/SecretMappingPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createSecretMapping
      summary: Let the environment's tables refer to a secret
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/SecretMapping'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/SecretMapping'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/secret-mappings/{mapping}:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/mapping'}]
    get:
      operationId: getSecretMapping
      summary: Get a secret mapping
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/SecretMapping'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateSecretMapping
      summary: Point a mapping at another secret
      x-role: INSTALLATION_ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/SecretMapping'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/SecretMapping'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteSecretMapping
      summary: Delete a secret mapping
      x-role: ADMIN
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses: *deleted
  /cmf/api/v1/environments/{env}/artifacts/{artifact}/purge:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/artifact'}]
    post:
      operationId: purgeArtifact
      summary: Give up the bytes of a deleted version
      x-role: ADMIN
      parameters:
        - $ref: '#/components/parameters/deletedVersion'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Purge'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/catalogs/kafka:
    get:
      operationId: listKafkaCatalogs
      summary: List the Kafka catalogs that one of the caller's environments may use
      x-role: SIGNED_IN
      x-page-of: KafkaCatalog
      parameters: *listing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaCatalogPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createKafkaCatalog
      summary: Create a Kafka catalog
      x-role: INSTALLATION_ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaCatalog'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaCatalog'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/catalogs/kafka/{catalog}:
    parameters: [{$ref: '#/components/parameters/catalog'}]
    get:
      operationId: getKafkaCatalog
      summary: Get a Kafka catalog
      x-role: SIGNED_IN
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaCatalog'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateKafkaCatalog
      summary: Replace a Kafka catalog's registry; a masked value keeps the stored one
      x-role: INSTALLATION_ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaCatalog'}}}}
      responses:
        '200': {description: Updated}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteKafkaCatalog
      summary: Delete a Kafka catalog that has no databases
      x-role: INSTALLATION_ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      responses: *deleted
  /cmf/api/v1/catalogs/kafka/{catalog}/databases:
    parameters: [{$ref: '#/components/parameters/catalog'}]
    get:
      operationId: listKafkaDatabases
      summary: List the Kafka databases that one of the caller's environments may use
      x-role: SIGNED_IN
      x-page-of: KafkaDatabase
      parameters: *listing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaDatabasePage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createKafkaDatabase
      summary: Create a Kafka database
      x-role: INSTALLATION_ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaDatabase'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaDatabase'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/catalogs/kafka/{catalog}/databases/{database}:
    parameters: [{$ref: '#/components/parameters/catalog'}, {$ref: '#/components/parameters/kafkaDatabase'}]
    get:
      operationId: getKafkaDatabase
      summary: Get a Kafka database
      x-role: SIGNED_IN
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaDatabase'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateKafkaDatabase
      summary: Replace a Kafka database's settings; a masked value keeps the stored one
      x-role: INSTALLATION_ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/KafkaDatabase'}}}}
      responses:
        '200': {description: Updated}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteKafkaDatabase
      summary: Delete a Kafka database that no statement or view uses, and leave its topics
      x-role: INSTALLATION_ADMIN
      parameters: [{$ref: '#/components/parameters/idempotencyKey'}, {$ref: '#/components/parameters/ifMatch'}]
      responses: *deleted
  /cmf/api/v1/catalogs/history:
    get:
      operationId: listKafkaHistory
      summary: List the events of Kafka catalogs, their databases and their tables, oldest first
      x-role: SIGNED_IN
      x-page-of: Event
      parameters: *historyListing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/EventPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/kafka-catalogs:
    parameters: [{$ref: '#/components/parameters/env'}]
    get:
      operationId: listOpenCatalogs
      summary: List the Kafka catalogs and databases that the environment may use
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/OpenCatalogList'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/kafka-catalogs/{catalog}/databases/{database}/tables:
    parameters: [{$ref: '#/components/parameters/env'}, {$ref: '#/components/parameters/catalog'}, {$ref: '#/components/parameters/kafkaDatabase'}]
    get:
      operationId: listTopicTables
      summary: List a Kafka database's topics, each of which is a table
      x-role: VIEWER
      x-page-of: TopicName
      parameters: *listing
      responses:
        '200': {description: A page, content: {application/json: {schema: {$ref: '#/components/schemas/TopicNamePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/kafka-catalogs/{catalog}/databases/{database}/tables/{table}:
    parameters: &topicPath
      - $ref: '#/components/parameters/env'
      - $ref: '#/components/parameters/catalog'
      - $ref: '#/components/parameters/kafkaDatabase'
      - $ref: '#/components/parameters/table'
    get:
      operationId: getTopicTable
      summary: Get a topic's table, with its subjects
      x-role: VIEWER
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/TopicTable'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/kafka-catalogs/{catalog}/databases/{database}/tables/{table}/proposal:
    parameters: *topicPath
    get:
      operationId: proposeTable
      summary: Sample a topic's JSON records, and propose its CREATE TABLE
      x-role: ANALYST
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/TableProposal'}}}}
        default: {$ref: '#/components/responses/Error'}
  /cmf/api/v1/environments/{env}/kafka-catalogs/{catalog}/databases/{database}/tables/{table}/lineage:
    parameters: *topicPath
    get:
      operationId: getTopicLineage
      summary: List the statements that ran it and the objects that use it
      x-role: VIEWER
      x-page-of: StatementLineage
      parameters: [{$ref: '#/components/parameters/page'}, {$ref: '#/components/parameters/size'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/LineagePage'}}}}
        default: {$ref: '#/components/responses/Error'}

security: [{}, {bearer: []}, {certificate: []}]

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: An API token or an OIDC token.}
    certificate: {type: mutualTLS}
  parameters:
    group: {name: group, in: path, required: true, schema: {type: string}}
    grantee: {name: principal, in: path, required: true, schema: {type: string}}
    token: {name: token, in: path, required: true, schema: {type: string}}
    secret: {name: secret, in: path, required: true, schema: {type: string}}
    mapping: {name: mapping, in: path, required: true, schema: {type: string}}
    deletedVersion: {name: version, in: query, required: true, schema: {type: integer, minimum: 1}}
    env: {name: env, in: path, required: true, x-scope: true, schema: {type: string}}
    pool: {name: pool, in: path, required: true, schema: {type: string}}
    artifact: {name: artifact, in: path, required: true, schema: {type: string}}
    function: {name: function, in: path, required: true, schema: {type: string}}
    table: {name: table, in: path, required: true, schema: {type: string}}
    catalog: {name: catalog, in: path, required: true, schema: {type: string}}
    kafkaDatabase: {name: database, in: path, required: true, schema: {type: string}}
    view: {name: view, in: path, required: true, schema: {type: string}}
    statement: {name: statement, in: path, required: true, schema: {type: string}}
    savepoint: {name: savepoint, in: path, required: true, schema: {type: string}}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: Sent again with the same key, a request takes effect once.
      schema: {type: string}
    ifMatch:
      name: If-Match
      in: header
      description: Refuse with 412 unless the environment is at this revision.
      schema: {type: string}
    page:
      name: page
      in: query
      description: From 0. A page past the end is empty.
      schema: {type: integer, minimum: 0, default: 0}
    size:
      name: size
      in: query
      description: Items per page.
      schema: {type: integer, minimum: 1, maximum: 10000, default: 100}
    sort:
      name: sort
      in: query
      description: A field, optionally followed by ,asc or ,desc.
      schema: {type: array, items: {type: string}}
    filter:
      name: filter
      in: query
      description: Terms that must all hold, as in name=a*,labels.team in (x,y),!labels.old.
      schema: {type: string}
    search:
      name: search
      in: query
      description: Text to find, in any case.
      schema: {type: string}
    searchScope:
      name: searchScope
      in: query
      description: The fields to search, with commas between them. By default all that can be searched.
      schema: {type: string}
    fields:
      name: fields
      in: query
      description: The paths to keep in each item, as in metadata.name,status.phase.
      schema: {type: string}
    revision:
      name: revision
      in: query
      description: Read the catalog as it was at this revision.
      schema: {type: integer, format: int64, minimum: 0}
    at:
      name: at
      in: query
      description: Read the catalog as it was at this time.
      schema: {type: string, format: date-time}
    history:
      name: history
      in: query
      description: False leaves out the last hour.
      schema: {type: boolean, default: true}
    database:
      name: database
      in: query
      description: Narrows a list. Elsewhere it is "default" unless given.
      schema: {type: string}
    force:
      name: force
      in: query
      description: Go ahead in spite of what would hold the deletion up.
      schema: {type: boolean, default: false}
    version:
      name: version
      in: query
      description: A version number, or latest.
      schema: {type: string, default: latest}
    versionOrAll:
      name: version
      in: query
      description: A version number, or all.
      schema: {type: string, default: all}
    object:
      name: object
      in: query
      description: Only events of the object with this name, or database.name.
      schema: {type: string}
    type:
      name: type
      in: query
      description: Only events of these types, with commas between them.
      schema: {type: string}
    principal:
      name: principal
      in: query
      description: Only events caused by this principal.
      schema: {type: string}
    since:
      name: since
      in: query
      description: Only events at or after this time.
      schema: {type: string, format: date-time}
    until:
      name: until
      in: query
      description: Only events at or before this time.
      schema: {type: string, format: date-time}
    computePool:
      name: compute-pool
      in: query
      description: Only statements on this pool.
      schema: {type: string}
    phase:
      name: phase
      in: query
      description: Only statements in this phase, in any case.
      schema: {type: string}
    name:
      name: name
      in: query
      description: Only statements whose name matches; * stands for any text.
      schema: {type: string}
    pageToken:
      name: page-token
      in: query
      description: The previous page's nextPageToken. The last one used can be used again.
      schema: {type: string}
    wait:
      name: wait
      in: query
      description: How many milliseconds to wait if there are no rows yet.
      schema: {type: integer, minimum: 0, maximum: 30000, default: 1000}

  requestBodies:
    Upload:
      required: true
      content:
        multipart/form-data:
          schema:
            type: object
            required: [artifact]
            properties:
              artifact: {$ref: '#/components/schemas/Artifact'}
              file: {type: string, contentMediaType: application/octet-stream, description: Optional on PUT.}

  responses:
    Error:
      description: Refused or failed. The message names the thing, the cause and the fix.
      content: {application/json: {schema: {$ref: '#/components/schemas/Errors'}}}

  schemas:
    Strings: {type: object, additionalProperties: {type: string}}
    Phase: {type: string, enum: [PENDING, RUNNING, FAILING, STOPPED, COMPLETED, FAILED, DELETING]}
    FunctionKind: {type: string, enum: [SCALAR, ASYNC_SCALAR, TABLE, ASYNC_TABLE, AGGREGATE, TABLE_AGGREGATE, PROCESS_TABLE]}
    Origin: {type: string, enum: [HTTP, KAFKA, SYSTEM]}
    ClassChoice:
      description: A class to register. Its name alone, as a string, will do too.
      type: object
      required: [className]
      properties:
        className: {type: string}
        name: {type: string, description: By default the class's simple name in snake case.}
        kind: {$ref: '#/components/schemas/FunctionKind'}
    Cell:
      description: Every scalar is a string. Arrays and rows are arrays; maps and multisets are arrays of pairs.
      x-typescript: string | null | V1Cell[]
      anyOf: [{type: string}, {type: 'null'}, {type: array, items: {$ref: '#/components/schemas/Cell'}}]
    Total:
      type: object
      required: [size]
      properties:
        size: {type: integer, format: int64, description: How many items match on all pages together.}
    Errors:
      type: object
      required: [errors]
      properties:
        errors:
          type: array
          items:
            title: Error
            type: object
            required: [message, code]
            properties:
              message: {type: string}
              code: {title: ErrorCode, type: string, enum: [INVALID, NOT_FOUND, ALREADY_EXISTS, IN_USE, UNPROCESSABLE, TOO_LARGE, TOO_MANY, UNAUTHENTICATED, FORBIDDEN, UNSUPPORTED, REVISION_MISMATCH, STALE, GONE, NO_SPACE, UNAVAILABLE, INTERNAL]}
    Metadata:
      type: object
      required: [name, creationTimestamp, updateTimestamp]
      properties:
        name: {type: string, description: A request can leave it out where its path has it or the server makes one up.}
        uid: {type: string, readOnly: true}
        creationTimestamp: {type: string, format: date-time, readOnly: true}
        updateTimestamp: {type: string, format: date-time, readOnly: true}
        labels: {$ref: '#/components/schemas/Strings'}
        annotations: {$ref: '#/components/schemas/Strings'}
    Reference:
      type: object
      required: [kind, name]
      properties:
        kind: {title: ObjectKind, type: string, enum: [ENVIRONMENT, COMPUTE_POOL, ARTIFACT, DATABASE, TABLE, VIEW, FUNCTION, GRANT, SECRET_MAPPING, TOKEN, SECRET, KEY, KAFKA_CATALOG, KAFKA_DATABASE, TOPIC, GROUP_GRANT]}
        database: {type: string}
        name: {type: string}
    ResolvedArtifact:
      type: object
      required: [name, version, checksum]
      properties:
        name: {type: string}
        version: {type: integer}
        checksum: {type: string}
    Environment:
      type: object
      required: [metadata]
      properties:
        name: {type: string, description: The same as metadata.name. A request needs only one of them.}
        metadata: {$ref: '#/components/schemas/Metadata'}
        created_time: {type: string, format: date-time}
        updated_time: {type: string, format: date-time}
        kubernetesNamespace: {type: string}
        kubernetesClusterName: {type: string}
        flinkApplicationDefaults: {type: object}
        computePoolDefaults: {type: object}
        statementDefaults:
          title: StatementDefaults
          type: object
          properties:
            detached: {$ref: '#/components/schemas/Defaults'}
            interactive: {$ref: '#/components/schemas/Defaults'}
        secrets: {$ref: '#/components/schemas/Strings'}
    Defaults:
      description: Only detached takes a savepointSchedule.
      type: object
      properties:
        savepointSchedule: {$ref: '#/components/schemas/SavepointSchedule'}
        flinkConfiguration: {$ref: '#/components/schemas/Strings'}
    ComputePool:
      type: object
      x-kind: ComputePool
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec:
          type: object
          required: [type]
          properties:
            type: {title: PoolType, type: string, enum: [SHARED, DEDICATED]}
            state: {title: PoolState, type: string, enum: [RUNNING, SUSPENDED]}
            clusterSpec: {type: object}
        status:
          type: object
          readOnly: true
          required: [phase]
          properties:
            phase: {title: PoolPhase, type: string, enum: [DEDICATED, PENDING, RUNNING, FAILING, FAILED, SUSPENDED]}
            message: {type: string}
    Artifact:
      type: object
      x-kind: Artifact
      required: [metadata, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {type: object}
        status:
          type: object
          readOnly: true
          required: [version, creationTimestamp, path, uri, size, checksum, phase, functions]
          properties:
            version: {type: integer}
            creationTimestamp: {type: string, format: date-time}
            path: {type: string}
            uri: {type: string}
            size: {type: integer, format: int64}
            checksum: {type: string}
            phase: {title: ArtifactPhase, type: string, enum: [READY, FILE_MISSING]}
            message: {type: string}
            functions: {type: array, items: {$ref: '#/components/schemas/FunctionClass'}}
    FunctionClass:
      type: object
      required: [className, name, kind]
      properties:
        className: {type: string}
        name: {type: string}
        kind: {$ref: '#/components/schemas/FunctionKind'}
    FunctionChanges:
      type: object
      properties:
        put: {type: array, items: {$ref: '#/components/schemas/FunctionDefinition'}}
        drop: {type: array, items: {title: FunctionName, type: object, required: [name], properties: {database: {type: string}, name: {type: string}}}}
    ArtifactName:
      type: object
      required: [name]
      properties:
        name: {type: string}
    DeployRequest:
      type: object
      properties:
        version: {type: integer, description: 'An uploaded version. With neither this nor jar, the latest.'}
        jar:
          title: JarOutline
          description: A JAR that may not have been uploaded yet.
          type: object
          required: [checksum, functionClasses]
          properties:
            checksum: {type: string}
            functionClasses: {type: array, items: {type: string}}
            classes: {type: array, items: {type: string}, description: Its other classes that a function or this request names.}
        database: {type: string, description: Where new functions go.}
        names: {type: object, additionalProperties: {type: string}, description: The class that each of these names is to have.}
        skip: {type: array, items: {type: string}, description: Classes that get no new function.}
        prune: {type: boolean, default: false, description: Drop the functions whose class is gone.}
        takeOver: {type: boolean, default: false, description: Replace functions of the same name that run other code.}
        guessedName: {type: boolean, default: false, description: The artifact's name was made from the file's.}
    DeployPlan:
      type: object
      required: [revision, functions, obstacles, outdatedStatements, changes]
      properties:
        revision: {type: integer, format: int64, description: The plan holds for this catalog only. Send it as If-Match with the changes.}
        version: {type: integer, description: Absent if the JAR has yet to be uploaded.}
        functions:
          type: array
          items:
            title: DeployedFunction
            type: object
            required: [database, name, className, change]
            properties:
              database: {type: string}
              name: {type: string}
              className: {type: string}
              change: {title: FunctionChange, type: string, enum: [REGISTERED, UPDATED, UNCHANGED, DROPPED, KEPT], description: A kept function's class is gone. It stays on its version.}
              fromVersion: {type: integer, description: The version of this artifact that it runs now.}
        obstacles:
          description: What the user has to decide first. The plan leaves out the functions concerned.
          type: array
          items:
            title: DeployObstacle
            type: object
            required: [reason, message]
            properties:
              reason: {title: ObstacleReason, type: string, enum: [NAME_TAKEN, NAME_CLASH, NO_SUCH_CLASS, IN_USE, OTHER_PROJECT]}
              message: {type: string}
              name: {type: string}
              className: {type: string}
        outdatedStatements: {type: array, items: {type: string}, description: The statements that would run other code than their functions have.}
        changes: {$ref: '#/components/schemas/FunctionChanges'}
    Project:
      type: object
      required: [name, files]
      properties:
        name: {type: string, description: What it makes is recorded under this name.}
        commit: {type: string, description: 'The git commit, for the history.'}
        files:
          type: array
          items:
            title: ProjectFile
            description: The fields after text are for its insert, if it has one. Where one is absent, a statement that exists keeps its own.
            type: object
            required: [path, text]
            properties:
              path: {type: string, description: 'Within the folder, with / between the parts.'}
              text: {type: string}
              computePoolName: {type: string}
              parallelism: {type: integer}
              properties: {type: object, additionalProperties: {type: string}}
              flinkConfiguration: {type: object, additionalProperties: {type: string}}
              savepointSchedule: {$ref: '#/components/schemas/SavepointSchedule'}
        jars: {type: array, items: {$ref: '#/components/schemas/ProjectJar'}}
        prune: {type: boolean, default: false, description: Drop what the project has made and no longer declares.}
        allowNonRestoredState: {type: boolean, default: false, description: Drop the state that does not fit an upgrade.}
        startInserts: {type: boolean, default: true, description: 'If false, new inserts are checked and not started.'}
    ProjectExport:
      type: object
      required: [revision, project, remarks]
      properties:
        revision: {type: integer, format: int64, description: The project's JARs are the latest versions at this revision.}
        project: {$ref: '#/components/schemas/Project'}
        remarks: {type: array, items: {type: string}, description: 'What a project cannot hold, and what applying this one would change.'}
    ProjectJar:
      type: object
      required: [name, checksum]
      properties:
        name: {type: string, description: The artifact's.}
        checksum: {type: string, description: 'sha256: and the digest in lower-case hex.'}
    ProjectPlan:
      type: object
      required: [revision, changes, missingJars, mistakes, objects, inserts]
      properties:
        revision: {type: integer, format: int64, description: The plan holds for this catalog only. Send it as If-Match to apply it.}
        changes: {type: boolean, description: Whether the environment differs from the project.}
        missingJars: {type: array, items: {type: string}, description: 'If there are any, nothing else was planned. Stage them, and plan again.'}
        mistakes:
          description: If there are any, the rest is incomplete and nothing can be applied.
          type: array
          items:
            title: ProjectMistake
            type: object
            required: [message]
            properties:
              file: {type: string}
              line: {type: integer}
              column: {type: integer}
              message: {type: string}
        objects:
          description: Those that are not as the project has them, in the order of the changes.
          type: array
          items:
            title: PlannedObject
            type: object
            required: [object, change]
            properties:
              object: {$ref: '#/components/schemas/Reference'}
              change: {title: ObjectChange, type: string, enum: [CREATE, CHANGE, DROP, KEEP], description: A kept object is one that prune would drop.}
              file: {type: string}
              line: {type: integer}
              before: {type: string, description: 'Its definition as SQL with secrets masked, or a JAR''s checksum.'}
              after: {type: string}
        inserts:
          description: The project's, and every other live or stopped insert of the environment.
          type: array
          items:
            title: PlannedInsert
            type: object
            required: [name, verdict, detail]
            properties:
              name: {type: string}
              file: {type: string, description: Absent if the project does not declare it.}
              verdict:
                title: InsertVerdict
                description: KEEPS_STATE and DROPS_STATE are upgrades. One that is BLOCKED stops the whole apply. KEEP is one that prune would drop.
                type: string
                enum: [UNTOUCHED, START, RESCALE, RESCHEDULE, KEEPS_STATE, DROPS_STATE, BLOCKED, DROP, KEEP]
              detail: {type: string, description: 'Why, in sentences. It may be empty.'}
    RevisionRange:
      description: The revisions after from, up to and including to. They are equal if nothing changed.
      type: object
      required: [from, to]
      properties:
        from: {type: integer, format: int64}
        to: {type: integer, format: int64}
    ComparisonSpec:
      type: object
      required: [checksum]
      properties:
        checksum: {type: string, description: 'Of the candidate, which is a staged JAR or a version of an artifact.'}
        artifact: {type: string, description: The one that it is to be a version of. By default the one whose functions have its classes.}
        query: {type: string, description: 'The input. With neither this nor deadLetterTable, that of the live inserts.'}
        deadLetterTable: {type: string, description: 'Its name as SQL writes it. The calls that it logs are made again.'}
        records: {type: integer, minimum: 1, maximum: 1000000, default: 10000, description: How many to read of each table.}
        computePoolName: {type: string, description: 'Where its jobs run. By default each insert''s own pool, and the local cluster for other input.'}
        names: {type: object, additionalProperties: {type: string}, description: The class that each of these functions is to have.}
        database: {type: string, description: 'That of those names, and the current one of the query.'}
        takeOver: {type: boolean, default: false, description: Also compare functions of the same name that run another artifact.}
    Comparison:
      type: object
      x-kind: Comparison
      required: [spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/ComparisonSpec'}
        status:
          type: object
          readOnly: true
          required: [phase, different, catalogRevision, inputs, functions]
          properties:
            phase: {$ref: '#/components/schemas/ComparisonPhase'}
            detail: {type: string, description: Why it failed.}
            different: {type: boolean, description: Whether any function is DIFFERENT or MISSING.}
            catalogRevision: {type: integer, format: int64}
            inputs:
              type: array
              items:
                title: ComparedInput
                type: object
                required: [statement, phase]
                properties:
                  statement: {type: string, description: The query that makes the calls.}
                  insert: {type: string, description: The live insert whose SQL it has.}
                  phase: {$ref: '#/components/schemas/ComparisonPhase'}
                  detail: {type: string}
            functions: {type: array, items: {$ref: '#/components/schemas/ComparedFunction'}}
    ComparisonPhase: {type: string, enum: [RUNNING, COMPLETED, FAILED]}
    ComparedFunction:
      type: object
      required: [database, name, verdict, calls, differing, newlyThrowing, noLongerThrowing, stillThrowing, deterministic, stateKeys, oldSignatures, newSignatures, examples]
      properties:
        database: {type: string}
        name: {type: string}
        functionKind: {$ref: '#/components/schemas/FunctionKind'}
        verdict:
          title: ComparisonVerdict
          type: string
          enum: [SAME, DIFFERENT, INCONCLUSIVE, NOT_REACHED, MISSING, NEW]
          description: An inconclusive function disagrees with itself. The candidate lacks a missing one's class, and the catalog lacks a new one.
        detail: {type: string, description: 'A sentence on the verdict, such as why the function was not reached.'}
        calls: {type: integer, format: int64}
        differing: {type: integer, format: int64, description: Results that differ.}
        newlyThrowing: {type: integer, format: int64}
        noLongerThrowing: {type: integer, format: int64}
        stillThrowing: {type: integer, format: int64}
        timeRatio: {type: number, format: double, description: The new time per call divided by the old.}
        deterministic: {type: boolean, description: 'False if either version says that it is not, or gave two results for one call.'}
        stateKeys: {type: array, items: {type: string}, description: 'Where its result is a key of state, as in "totals: the GROUP BY of the aggregate over orders".'}
        oldSignatures: {type: array, items: {type: string}}
        newSignatures: {type: array, items: {type: string}}
        examples:
          description: Up to five of each change. Values are written as in SQL.
          type: array
          items:
            title: ComparedCall
            type: object
            required: [change, arguments, oldResult, newResult]
            properties:
              change: {title: CallChange, type: string, enum: [DIFFERING, NEWLY_THROWING, NO_LONGER_THROWING, STILL_THROWING]}
              arguments: {type: array, items: {type: string}, description: 'Of an aggregate, those of its latest row.'}
              oldResult: {type: string, description: 'The value, or the exception.'}
              newResult: {type: string}
    ComparisonList:
      type: object
      x-kind: ComparisonList
      required: [items]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        items:
          type: array
          items:
            title: ComparisonEntry
            type: object
            required: [metadata, spec]
            properties:
              metadata: {$ref: '#/components/schemas/Metadata'}
              spec: {$ref: '#/components/schemas/ComparisonSpec'}
    Registration:
      type: object
      properties:
        functions: {type: array, items: {$ref: '#/components/schemas/ClassChoice'}}
        database: {type: string}
        pinned: {type: boolean, default: true}
        replace: {type: boolean, default: false}
    FunctionSpec:
      type: object
      required: [className, jarUris]
      properties:
        database: {type: string}
        className: {type: string}
        jarUris: {type: array, items: {type: string}}
    FunctionDefinition:
      description: What of a Function a request gives.
      type: object
      x-kind: Function
      required: [metadata, spec]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {title: NameOnly, type: object, required: [name], properties: {name: {type: string}}}
        spec: {$ref: '#/components/schemas/FunctionSpec'}
    Function:
      type: object
      x-kind: Function
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/FunctionSpec'}
        status:
          type: object
          readOnly: true
          required: [revision, kind, signatures, artifacts, usedBy]
          properties:
            revision: {type: integer, format: int64}
            kind: {$ref: '#/components/schemas/FunctionKind'}
            signatures: {type: array, items: {type: string}}
            artifacts: {type: array, items: {$ref: '#/components/schemas/ResolvedArtifact'}}
            usedBy: {$ref: '#/components/schemas/UsedBy'}
    UsedBy:
      type: object
      required: [objects]
      properties:
        objects: {type: array, items: {$ref: '#/components/schemas/Reference'}}
        statements:
          type: array
          items:
            title: FunctionCaller
            type: object
            required: [name, phase, outdated]
            properties:
              name: {type: string}
              phase: {$ref: '#/components/schemas/Phase'}
              outdated: {type: boolean}
    FunctionList:
      type: object
      x-kind: FunctionList
      required: [items]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Function'}}
    Catalog:
      type: object
      required: [name, revision, databases]
      properties:
        name: {type: string}
        revision: {type: integer, format: int64}
        databases:
          type: array
          items:
            title: Database
            type: object
            required: [name, creationTimestamp]
            properties:
              name: {type: string}
              creationTimestamp: {type: string, format: date-time}
              comment: {type: string}
              options: {$ref: '#/components/schemas/Strings'}
    Column:
      type: object
      required: [name, kind, type]
      properties:
        name: {type: string}
        kind: {type: string, enum: [PHYSICAL, COMPUTED, METADATA, VIRTUAL_METADATA]}
        type: {type: string}
        source: {type: string}
        comment: {type: string}
    TableSpec:
      type: object
      required: [database, columns, partitionKeys, options]
      properties:
        database: {type: string}
        comment: {type: string}
        columns: {type: array, items: {$ref: '#/components/schemas/Column'}}
        watermark:
          title: Watermark
          type: object
          required: [column, expression]
          properties:
            column: {type: string}
            expression: {type: string}
        primaryKey:
          title: PrimaryKey
          type: object
          required: [name, columns]
          properties:
            name: {type: string}
            columns: {type: array, items: {type: string}}
        distribution:
          title: Distribution
          type: object
          required: [algorithm, keys]
          properties:
            algorithm: {type: string}
            buckets: {type: integer}
            keys: {type: array, items: {type: string}}
        partitionKeys: {type: array, items: {type: string}}
        options: {$ref: '#/components/schemas/Strings'}
    Table:
      type: object
      x-kind: Table
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/TableSpec'}
        status:
          type: object
          required: [revision, dependencies, usedBy]
          properties:
            revision: {type: integer, format: int64}
            dependencies: {type: array, items: {$ref: '#/components/schemas/Reference'}}
            usedBy: {$ref: '#/components/schemas/UsedBy'}
    View:
      type: object
      x-kind: View
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec:
          type: object
          required: [database, query, columns]
          properties:
            database: {type: string}
            comment: {type: string}
            query: {type: string}
            columns: {type: array, items: {$ref: '#/components/schemas/Column'}}
        status:
          type: object
          required: [revision, expandedQuery, dependencies, usedBy]
          properties:
            revision: {type: integer, format: int64}
            expandedQuery: {type: string}
            dependencies: {type: array, items: {$ref: '#/components/schemas/Reference'}}
            usedBy: {$ref: '#/components/schemas/UsedBy'}
    LineageGraph:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            title: LineageNode
            type: object
            required: [kind, name, uses]
            properties:
              kind: {title: LineageKind, type: string, enum: [ARTIFACT, FUNCTION, TABLE, VIEW, TOPIC, STATEMENT]}
              database: {type: string}
              name: {type: string}
              uses: {type: array, description: Indexes of earlier items. A topic uses the statements that write it., items: {type: integer}}
              revision: {type: integer, format: int64, description: 'For what only statements still use, a revision that had it'}
              version: {type: integer}
              functionKind: {$ref: '#/components/schemas/FunctionKind'}
              phase: {$ref: '#/components/schemas/Phase'}
              outdated: {type: boolean}
    Event:
      allOf: [{$ref: '#/components/schemas/Actor'}]
      required: [revision, type, timestamp, object, commandId, hash, previousHash]
      properties:
        revision: {type: integer, format: int64}
        type: {type: string}
        timestamp: {type: string, format: date-time}
        object: {$ref: '#/components/schemas/Reference'}
        oldName: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        holder: {type: string}
        version: {type: integer}
        checksum: {type: string}
        movedFunctions: {type: array, items: {$ref: '#/components/schemas/Reference'}}
        className: {type: string}
        artifacts: {type: array, items: {$ref: '#/components/schemas/ResolvedArtifact'}}
        restoredRevision: {type: integer, format: int64, description: The earlier revision whose code the function gets back}
        environment: {type: string, description: Where the DDL on a topic was run.}
        ddlEnvironments: {type: array, items: {type: string}}
        statement: {type: string}
        project: {type: string, description: The project that was applied.}
        commit: {type: string, description: Its git commit.}
        statements: {type: array, items: {type: string}, description: 'Those that the project started, changed or deleted.'}
        commandId: {type: string}
        hash: {type: string}
        previousHash: {type: string}
    Statement:
      type: object
      x-kind: Statement
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/StatementSpec'}
        status: {$ref: '#/components/schemas/StatementStatus'}
        result: {$ref: '#/components/schemas/StatementResult'}
    StatementSpec:
      type: object
      required: [statement]
      properties:
        statement: {type: string}
        computePoolName: {type: string, default: ''}
        parallelism: {type: integer, default: 1}
        stopped: {type: boolean, default: false}
        properties: {$ref: '#/components/schemas/Strings'}
        flinkConfiguration: {$ref: '#/components/schemas/Strings'}
        catalogRevision: {type: integer, format: int64}
        startFromSavepoint: {$ref: '#/components/schemas/StartFromSavepoint'}
        savepointSchedule: {$ref: '#/components/schemas/SavepointSchedule'}
    StatementUpdate:
      description: What is left out stays as it is. A statement can also be sent back as it was read.
      type: object
      x-kind: Statement
      required: [spec]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec:
          type: object
          properties:
            statement: {type: string}
            computePoolName: {type: string}
            parallelism: {type: integer}
            stopped: {type: boolean}
            properties: {$ref: '#/components/schemas/Strings'}
            flinkConfiguration: {$ref: '#/components/schemas/Strings'}
            startFromSavepoint: {$ref: '#/components/schemas/StartFromSavepoint'}
            savepointSchedule: {$ref: '#/components/schemas/SavepointSchedule'}
    SavepointFormat: {type: string, enum: [CANONICAL, NATIVE], description: By default CANONICAL.}
    SavepointSchedule:
      description: When an insert takes savepoints by itself. An update replaces all of it, and an empty one removes it.
      type: object
      properties:
        cronExpression: {type: string, description: 'Six fields, seconds first. Its times must be at least 5 minutes apart.'}
        timezone: {type: string, description: By default UTC.}
        paused: {type: boolean}
        catchUpOnRestart: {type: boolean, description: Make up for missed times with one savepoint.}
        jitterSeconds: {type: integer, description: The most by which its times are put off. By default 30.}
        blackoutWindows:
          type: array
          items:
            title: BlackoutWindow
            type: object
            required: [cronExpression]
            properties:
              cronExpression: {type: string, description: When each window opens.}
              durationMinutes: {type: integer, default: 60}
              timezone: {type: string, description: By default that of the schedule.}
        freshnessThresholdHours: {type: integer, description: It is overdue after so long without a savepoint.}
        formatType: {$ref: '#/components/schemas/SavepointFormat'}
        retention:
          title: SavepointRetention
          description: A scheduled savepoint stays while any of these keeps it. With none, all stay.
          type: object
          properties:
            keepLast: {type: integer}
            keepWithin: {type: string, description: 'An ISO 8601 duration, such as P7D.'}
            keepHourly: {type: integer}
            keepDaily: {type: integer}
            keepWeekly: {type: integer}
            keepMonthly: {type: integer}
            keepYearly: {type: integer}
    StartFromSavepoint:
      type: object
      properties:
        savepointName: {type: string}
        uid: {type: string}
        initialSavepointPath: {type: string}
        allowNonRestoredState: {type: boolean, default: false}
        savepointRedeployNonce: {type: integer, format: int64}
    UpgradeOptions:
      type: object
      properties:
        allowNonRestoredState: {type: boolean, default: false, description: 'Drop the state that does not fit the new plan, instead of refusing.'}
        statement: {type: string, description: 'The whole new SQL, with any SET and USE lines. It goes into spec.statement once the upgrade is DONE.'}
        parallelism: {type: integer, description: 'Changes in the same restart, and only if the upgrade goes ahead.'}
    Script:
      type: object
      required: [script]
      properties:
        script: {type: string}
    ScriptStatements:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            title: ScriptStatement
            type: object
            required: [text, verb, line, column, offset]
            properties:
              text: {type: string, description: Without its semicolon.}
              verb: {type: string, description: 'Its first two words in upper case, as in CREATE TABLE.'}
              line: {type: integer, description: From 1.}
              column: {type: integer, description: From 1.}
              offset: {type: integer, description: 'From 0, in UTF-16 units.'}
    SessionEntry:
      description: Something that SET, USE, ADD JAR or CREATE TEMPORARY has set up. The client keeps it.
      type: object
      required: [kind, name, sql]
      properties:
        kind: {type: string, description: 'SET, CATALOG, USE, JAR, TABLE, VIEW or FUNCTION. A client may add an OFFER: a function that is declared only to statements that name it.'}
        name: {type: string}
        sql: {type: string}
    StepRequest:
      type: object
      required: [statement]
      properties:
        statement: {type: string}
        session: {type: array, items: {$ref: '#/components/schemas/SessionEntry'}}
    Step:
      type: object
      required: [action, session]
      properties:
        action:
          title: StepAction
          description: RUN submits the SQL and shows its result. CHECK submits it, and its one row is the current database. LIST shows the rows. STOP stops the target. QUIT ends the script. DONE needs nothing.
          type: string
          enum: [RUN, CHECK, LIST, STOP, QUIT, DONE]
        session: {type: array, items: {$ref: '#/components/schemas/SessionEntry'}, description: The session once the step has succeeded.}
        catalog: {type: string, description: 'The current catalog once the step has succeeded, if USE has named one.'}
        sql: {type: string, description: 'The statement, after the lines that give it its session.'}
        linesBefore: {type: integer, default: 0, description: How many lines those are.}
        kind: {title: StepKind, type: string, enum: [QUERY, INSERT, DDL, DESCRIPTION]}
        columns: {type: array, items: {type: string}}
        rows: {type: array, items: {type: array, items: {type: string}}}
        target: {type: string, description: A statement's name.}
    StatementStatus:
      type: object
      readOnly: true
      required: [phase, detail, catalogRevision, restarts, outdated, outdatedFunctions, outdatedTables, outdatedViews, artifacts, submitter]
      properties:
        phase: {$ref: '#/components/schemas/Phase'}
        detail: {type: string}
        catalogRevision: {type: integer, format: int64}
        restarts: {type: integer}
        outdated: {type: boolean}
        outdatedFunctions: {type: array, items: {$ref: '#/components/schemas/Reference'}}
        outdatedTables: {type: array, description: Topics are among them., items: {$ref: '#/components/schemas/Reference'}}
        outdatedViews: {type: array, items: {$ref: '#/components/schemas/Reference'}}
        artifacts: {type: array, items: {$ref: '#/components/schemas/ResolvedArtifact'}}
        dependencies: {type: array, items: {$ref: '#/components/schemas/Reference'}}
        deadLetterTables: {type: array, description: Where it logs bad rows., items: {$ref: '#/components/schemas/Reference'}}
        topics: {type: array, items: {$ref: '#/components/schemas/UsedTopic'}}
        error: {$ref: '#/components/schemas/SqlError'}
        traits: {$ref: '#/components/schemas/Traits'}
        upgrade:
          title: Upgrade
          type: object
          required: [state, fromRevision, toRevision, detail]
          properties:
            state: {title: UpgradeState, type: string, enum: [REQUESTED, UNDER_WAY, DONE, REFUSED]}
            fromRevision: {type: integer, format: int64}
            toRevision: {type: integer, format: int64}
            detail: {type: string}
            statement: {type: string, description: 'The SQL that it moves to, if that is not spec.statement.'}
            error: {$ref: '#/components/schemas/SqlError'}
            misfit:
              title: StateMisfit
              description: Present if it was refused only because state would be dropped.
              type: object
              required: [cause]
              properties:
                cause: {type: string}
        savepointSchedule:
          title: ScheduleStatus
          description: Present for an insert that has a cron expression, of its own or from its environment, and has not ended.
          type: object
          required: [state, effective, overdue]
          properties:
            state: {title: ScheduleState, type: string, enum: [ACTIVE, PAUSED]}
            effective: {$ref: '#/components/schemas/SavepointSchedule'}
            lastTriggerTime: {type: string, format: date-time}
            nextTriggerTime: {type: string, format: date-time}
            lastCompletedTime: {type: string, format: date-time, description: 'Of any savepoint, scheduled or not.'}
            lastErrorMessage: {type: string}
            overdue: {type: boolean}
        submitter: {$ref: '#/components/schemas/Actor'}
    SqlError:
      description: The mistake that failed a statement or refused an upgrade, if that has a known place in its SQL.
      type: object
      required: [message, line, column]
      properties:
        message: {type: string, description: It does not say where.}
        line: {type: integer, description: From 1.}
        column: {type: integer, description: From 1.}
    Actor:
      type: object
      required: [principal, origin, verified]
      properties:
        principal: {type: string}
        origin: {$ref: '#/components/schemas/Origin'}
        verified: {type: boolean}
        group: {type: string, description: The OIDC group whose grant allowed it.}
    Traits:
      type: object
      required: [sqlKind, isBounded, isAppendOnly, udfJarUris, connectorJarUris]
      properties:
        sqlKind: {type: string}
        isBounded: {type: boolean}
        isAppendOnly: {type: boolean}
        upsertColumns: {type: array, items: {type: integer}}
        orderBy:
          description: The order of a streaming ORDER BY. A client sorts the rows that the changes leave.
          type: array
          items:
            title: SortKey
            type: object
            required: [column, descending, nullsFirst]
            properties:
              column: {type: integer, description: From 0.}
              descending: {type: boolean}
              nullsFirst: {type: boolean}
        udfJarUris: {type: array, items: {type: string}}
        connectorJarUris: {type: array, items: {type: string}}
        schema:
          title: ResultSchema
          type: object
          required: [columns]
          properties:
            columns:
              type: array
              items:
                title: ResultColumn
                type: object
                required: [name, type]
                properties:
                  name: {type: string}
                  type: {$ref: '#/components/schemas/DataType'}
    DataType:
      type: object
      required: [type, nullable]
      properties:
        type: {type: string}
        nullable: {type: boolean}
        length: {type: integer}
        precision: {type: integer}
        scale: {type: integer}
        resolution: {type: string}
        fractionalPrecision: {type: integer}
        elementType: {$ref: '#/components/schemas/DataType'}
        keyType: {$ref: '#/components/schemas/DataType'}
        valueType: {$ref: '#/components/schemas/DataType'}
        fields:
          type: array
          items:
            title: RowField
            type: object
            required: [name, fieldType]
            properties:
              name: {type: string}
              fieldType: {$ref: '#/components/schemas/DataType'}
              description: {type: string}
    StatementList:
      type: object
      x-kind: StatementList
      required: [items]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Statement'}}
    StatementResult:
      type: object
      x-kind: StatementResult
      required: [metadata, results]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata:
          title: ResultMetadata
          type: object
          required: [creationTimestamp, annotations]
          properties:
            creationTimestamp: {type: string, format: date-time}
            annotations:
              title: ResultAnnotations
              type: object
              properties:
                nextPageToken: {type: string}
        results:
          title: ResultRows
          type: object
          required: [data]
          properties:
            data:
              type: array
              items:
                title: Change
                type: object
                required: [op, row]
                properties:
                  op: {type: integer, minimum: 0, maximum: 3, description: 'Insert, update-before, update-after or delete.'}
                  row: {type: array, items: {$ref: '#/components/schemas/Cell'}}
    ExceptionList:
      type: object
      x-kind: StatementExceptionList
      required: [data]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        data:
          type: array
          items:
            title: JobException
            type: object
            x-kind: StatementException
            required: [name, message, timestamp]
            properties:
              apiVersion: {type: string}
              kind: {type: string}
              name: {type: string}
              message: {type: string}
              timestamp: {type: string, format: date-time}
    Log:
      type: object
      x-kind: StatementLog
      required: [data]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        lostBefore: {type: string, format: date-time, description: Any lines from before this time are no longer held}
        data:
          type: array
          items:
            title: LogLine
            type: object
            required: [timestamp, level, logger, message]
            properties:
              timestamp: {type: string, format: date-time}
              level: {type: string}
              logger: {type: string}
              message: {type: string}
    StatementMetrics:
      description: Totals are those of the current run, and rates those of the last seconds. What is not known is left out.
      type: object
      x-kind: StatementMetrics
      required: [name, phase, attempt, verdict, recordsIn, recordsOut, recordsInPerSecond, recordsOutPerSecond, lag, lateRowsDropped, skipped, tables, operators, functions, history, runs]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        name: {type: string}
        phase: {$ref: '#/components/schemas/Phase'}
        attempt: {type: integer}
        verdict: {$ref: '#/components/schemas/Verdict'}
        measuredAt: {type: string, format: date-time, description: 'Absent if the run has not been measured, and then the totals are 0.'}
        recordsIn: {type: integer, format: int64}
        recordsOut: {type: integer, format: int64}
        recordsInPerSecond: {type: number, format: double}
        recordsOutPerSecond: {type: number, format: double}
        lag: {$ref: '#/components/schemas/Lag'}
        watermarkDelaySeconds: {type: number, format: double}
        lateRowsDropped: {type: integer, format: int64}
        skipped: {$ref: '#/components/schemas/Skipped'}
        stateBytes: {type: integer, format: int64, description: 'As of the last checkpoint.'}
        checkpoint: {$ref: '#/components/schemas/LastCheckpoint'}
        tables: {type: array, items: {$ref: '#/components/schemas/TableMetrics'}}
        operators: {type: array, items: {$ref: '#/components/schemas/OperatorMetrics'}}
        functions: {type: array, items: {$ref: '#/components/schemas/CallMetrics'}}
        history: {type: array, description: 'Oldest first.', items: {$ref: '#/components/schemas/StatementPoint'}}
        runs: {type: array, description: 'The runs that started in the last hour, and the one before them.', items: {$ref: '#/components/schemas/RunMark'}}
    Verdict:
      type: object
      required: [state, needsAttention, message]
      properties:
        state: {title: VerdictState, type: string, enum: [KEEPING_UP, CATCHING_UP, FALLING_BEHIND, BACK_PRESSURED, BUSY, WATERMARK_HELD, NO_CHECKPOINT, RESTARTING, SKIPPING, IDLE, NOT_MEASURED, NOT_RUNNING]}
        needsAttention: {type: boolean}
        message: {type: string, description: 'One sentence, in plain text.'}
    Lag:
      description: What is written to Kafka and not yet processed. It is empty for other sources.
      type: object
      properties:
        records: {type: integer, format: int64}
        seconds: {type: number, format: double, description: 'How long the oldest such record has waited.'}
        growthPerSecond: {type: number, format: double, description: 'In records. It is negative while the job catches up.'}
    Skipped:
      description: What error handling passed over.
      type: object
      required: [records, rows, perSecond]
      properties:
        records: {type: integer, format: int64, description: 'They could not be read.'}
        rows: {type: integer, format: int64, description: 'A function threw on them.'}
        perSecond: {type: number, format: double}
    LastCheckpoint:
      type: object
      required: [completedAt, ageSeconds, durationMillis, sizeBytes]
      properties:
        completedAt: {type: string, format: date-time}
        ageSeconds: {type: number, format: double}
        durationMillis: {type: integer, format: int64}
        sizeBytes: {type: integer, format: int64}
    TableMetrics:
      type: object
      required: [name, written, records, recordsPerSecond, lag, skipped, partitions]
      properties:
        name: {type: string}
        written: {type: boolean, description: False for a table that the job reads.}
        records: {type: integer, format: int64}
        recordsPerSecond: {type: number, format: double}
        lag: {$ref: '#/components/schemas/Lag'}
        watermarkDelaySeconds: {type: number, format: double}
        skipped: {type: integer, format: int64}
        partitions: {type: array, items: {$ref: '#/components/schemas/PartitionMetrics'}}
    PartitionMetrics:
      type: object
      required: [topic, partition, silentSeconds, holdsWatermark]
      properties:
        topic: {type: string}
        partition: {type: integer}
        lagRecords: {type: integer, format: int64}
        lastEventTimestamp: {type: string, format: date-time}
        silentSeconds: {type: number, format: double}
        holdsWatermark: {type: boolean}
    OperatorMetrics:
      description: A node of the job's graph. Operators of one task share its busy and back-pressured time.
      type: object
      required: [id, name, task, inputs, parallelism, recordsIn, recordsOut, recordsInPerSecond, recordsOutPerSecond, busyMillis, backPressuredMillis, busy, backPressured, lateRowsDropped, functions, bottleneck]
      properties:
        id: {type: string}
        name: {type: string}
        task: {type: string}
        inputs: {type: array, description: 'The ids of the operators that feed it.', items: {type: string}}
        parallelism: {type: integer}
        recordsIn: {type: integer, format: int64}
        recordsOut: {type: integer, format: int64}
        recordsInPerSecond: {type: number, format: double}
        recordsOutPerSecond: {type: number, format: double}
        busyMillis: {type: integer, format: int64}
        backPressuredMillis: {type: integer, format: int64}
        busy: {type: number, format: double, description: 'The share of the last seconds, from 0 to 1.'}
        backPressured: {type: number, format: double, description: 'The share of the last seconds, from 0 to 1.'}
        lateRowsDropped: {type: integer, format: int64}
        stateOnDiskSince: {type: string, format: date-time, description: 'Present if its state has outgrown the heap, and Millrace keeps it in RocksDB.'}
        functions: {type: array, description: 'The names of the functions that it calls.', items: {type: string}}
        bottleneck: {type: boolean}
    CallMetrics:
      description: The calls of one function.
      type: object
      required: [name, calls, errors, nullResults, skipped, callsPerSecond, errorsPerSecond, counters, statements, history]
      properties:
        name: {type: string}
        database: {type: string, description: 'Absent for a temporary function.'}
        artifact: {type: string}
        version: {type: integer, description: "The artifact's."}
        calls: {type: integer, format: int64}
        errors: {type: integer, format: int64}
        nullResults: {type: integer, format: int64}
        skipped: {type: integer, format: int64, description: 'Rows that were left out because it threw.'}
        callsPerSecond: {type: number, format: double}
        errorsPerSecond: {type: number, format: double}
        meanMillis: {type: number, format: double}
        p50Millis: {type: number, format: double}
        p99Millis: {type: number, format: double}
        timeShare: {type: number, format: double, description: "Of one job's busy time in the last seconds, from 0 to 1."}
        counters: {type: object, description: Those that it registers itself., additionalProperties: {type: integer, format: int64}}
        statements: {type: array, description: 'Those whose calls are counted.', items: {type: string}}
        history: {type: array, description: 'Oldest first.', items: {$ref: '#/components/schemas/CallPoint'}}
    StatementPoint:
      description: The time since the point before it.
      type: object
      required: [timestamp, attempt, recordsInPerSecond, recordsOutPerSecond, skippedPerSecond, busy, backPressured]
      properties:
        timestamp: {type: string, format: date-time}
        attempt: {type: integer}
        recordsInPerSecond: {type: number, format: double}
        recordsOutPerSecond: {type: number, format: double}
        skippedPerSecond: {type: number, format: double}
        lagRecords: {type: integer, format: int64}
        lagSeconds: {type: number, format: double}
        watermarkDelaySeconds: {type: number, format: double}
        busy: {type: number, format: double, description: 'Of the busiest task, from 0 to 1.'}
        backPressured: {type: number, format: double, description: 'Of the task that waits most, from 0 to 1.'}
        stateBytes: {type: integer, format: int64}
        checkpointDurationMillis: {type: integer, format: int64}
    CallPoint:
      description: The time since the point before it.
      type: object
      required: [timestamp, callsPerSecond, errorsPerSecond]
      properties:
        timestamp: {type: string, format: date-time}
        callsPerSecond: {type: number, format: double}
        errorsPerSecond: {type: number, format: double}
        p50Millis: {type: number, format: double}
        p99Millis: {type: number, format: double}
    RunMark:
      type: object
      required: [attempt, reason, startTimestamp, artifacts]
      properties:
        attempt: {type: integer}
        reason: {type: string, description: 'As in a Run.'}
        startTimestamp: {type: string, format: date-time}
        artifacts: {type: array, items: {$ref: '#/components/schemas/ResolvedArtifact'}}
    FunctionMetrics:
      description: Sums over the runs that are live or ended in the last hour.
      type: object
      x-kind: FunctionMetrics
      required: [name, database, calls, errors, versions, complete]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        name: {type: string}
        database: {type: string}
        calls: {type: integer, format: int64}
        errors: {type: integer, format: int64}
        versions: {type: array, description: 'Newest first.', items: {$ref: '#/components/schemas/CallMetrics'}}
        complete: {type: boolean, description: False if an instance that hosts a live caller did not answer.}
    EnvironmentMetrics:
      type: object
      x-kind: EnvironmentMetrics
      required: [statements, functions]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        statements: {type: array, items: {$ref: '#/components/schemas/StatementSummary'}}
        functions: {type: array, items: {$ref: '#/components/schemas/FunctionSummary'}}
    StatementSummary:
      type: object
      required: [name, phase, verdict, recordsIn, recordsOut, recordsInPerSecond, recordsOutPerSecond, lag, skipped, busy, recentRecordsInPerSecond, recentLagRecords]
      properties:
        name: {type: string}
        phase: {$ref: '#/components/schemas/Phase'}
        verdict: {$ref: '#/components/schemas/Verdict'}
        recordsIn: {type: integer, format: int64}
        recordsOut: {type: integer, format: int64}
        recordsInPerSecond: {type: number, format: double}
        recordsOutPerSecond: {type: number, format: double}
        lag: {$ref: '#/components/schemas/Lag'}
        skipped: {$ref: '#/components/schemas/Skipped'}
        busy: {type: number, format: double, description: 'Of the busiest task, from 0 to 1.'}
        checkpointAgeSeconds: {type: number, format: double}
        recentRecordsInPerSecond: {type: array, description: 'Over the last five minutes, oldest first.', items: {type: number, format: double}}
        recentLagRecords: {type: array, description: 'Over the last five minutes, oldest first.', items: {type: number, format: double}}
    FunctionSummary:
      type: object
      required: [name, database, calls, errors, callsPerSecond, errorsPerSecond, recentCallsPerSecond]
      properties:
        name: {type: string}
        database: {type: string}
        calls: {type: integer, format: int64}
        errors: {type: integer, format: int64}
        callsPerSecond: {type: number, format: double}
        errorsPerSecond: {type: number, format: double}
        p99Millis: {type: number, format: double}
        recentCallsPerSecond: {type: array, description: 'Over the last five minutes, oldest first.', items: {type: number, format: double}}
    FailedCall:
      type: object
      required: [function, arguments, exception, timestamp]
      properties:
        function: {type: string}
        database: {type: string}
        artifact: {type: string}
        version: {type: integer}
        arguments: {type: array, description: 'As text. Long ones are cut.', items: {type: string}}
        exception: {type: string}
        timestamp: {type: string, format: date-time}
    FailedCallList:
      type: object
      x-kind: FailedCallList
      required: [data]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        data: {type: array, items: {$ref: '#/components/schemas/FailedCall'}}
    Run:
      type: object
      required: [attempt, reason, statement, catalogRevision, parallelism, requestTimestamp, restarts, artifacts]
      properties:
        attempt: {type: integer}
        reason: {type: string, enum: [SUBMITTED, RESUMED, RESCALED, UPGRADED, ROLLED_BACK, RECOVERED, REDEPLOYED, RECONFIGURED]}
        statement: {type: string, description: The SQL that it ran.}
        jobId: {type: string}
        catalogRevision: {type: integer, format: int64}
        parallelism: {type: integer}
        restoredFrom: {type: string}
        droppedState: {type: array, items: {type: string}}
        requestTimestamp: {type: string, format: date-time}
        startTimestamp: {type: string, format: date-time}
        endTimestamp: {type: string, format: date-time}
        outcome: {type: string, enum: [FINISHED, FAILED, SUSPENDED, LOST]}
        statePath: {type: string}
        restarts: {type: integer}
        artifacts: {type: array, items: {$ref: '#/components/schemas/ResolvedArtifact'}}
        topics: {type: array, items: {$ref: '#/components/schemas/UsedTopic'}}
    Savepoint:
      type: object
      x-kind: Savepoint
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec:
          type: object
          properties:
            path: {type: string}
            formatType: {$ref: '#/components/schemas/SavepointFormat'}
            backoffLimit: {type: integer, default: -1}
        status:
          type: object
          readOnly: true
          required: [state, triggerTimestamp, pendingDeletion]
          properties:
            state: {title: SavepointState, type: string, enum: [IN_PROGRESS, COMPLETED, FAILED, DELETING]}
            path: {type: string}
            currentPath: {type: string, description: 'Where the files are now. It differs from path once the data folder has been moved.'}
            triggerTimestamp: {type: string, format: date-time}
            resultTimestamp: {type: string, format: date-time}
            error: {type: string}
            pendingDeletion: {type: boolean}
    SystemInformation:
      type: object
      required: [status]
      properties:
        status:
          type: object
          required: [version, revision]
          properties:
            version: {type: string}
            revision: {type: string}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string}
    AuthConfig:
      type: object
      required: [authnEnabled, authzEnabled]
      properties:
        authnEnabled: {type: boolean}
        authzEnabled: {type: boolean}
        ssoEnabled: {type: boolean}
        basicAuthEnabled: {type: boolean}
        signOnEnabled: {type: boolean, description: Whether the sign-on routes lead to an OIDC provider.}
    ReturnAddress:
      type: object
      required: [redirectUri]
      properties:
        redirectUri: {type: string}
    Redirect:
      type: object
      description: The browser goes to the URL, and keeps the rest until it is back.
      required: [url, state, nonce, codeVerifier]
      properties:
        url: {type: string}
        state: {type: string}
        nonce: {type: string}
        codeVerifier: {type: string}
    ReturnedCode:
      type: object
      required: [code, redirectUri, nonce, codeVerifier]
      properties:
        code: {type: string}
        redirectUri: {type: string}
        nonce: {type: string}
        codeVerifier: {type: string}
    DeviceFlow:
      type: object
      required: [url, userCode, intervalSeconds, expiresInSeconds, poll]
      properties:
        url: {type: string}
        userCode: {type: string}
        intervalSeconds: {type: integer, format: int64}
        expiresInSeconds: {type: integer, format: int64}
        poll: {$ref: '#/components/schemas/DeviceCode'}
    DeviceCode:
      type: object
      required: [deviceCode, codeVerifier]
      properties:
        deviceCode: {type: string}
        codeVerifier: {type: string}
    DeviceProgress:
      type: object
      required: [slowDown]
      properties:
        session: {$ref: '#/components/schemas/Session'}
        slowDown: {type: boolean, description: Wait five seconds longer between polls.}
    Session:
      type: object
      required: [principal, accessToken, expiresInSeconds]
      properties:
        principal: {type: string}
        accessToken: {type: string}
        expiresInSeconds: {type: integer, format: int64}
        refreshToken: {type: string}
    Renewal:
      type: object
      required: [refreshToken]
      properties:
        refreshToken: {type: string}
    SessionEnd:
      type: object
      properties:
        refreshToken: {type: string}
        redirectUri: {type: string}
    SignOutPage:
      type: object
      properties:
        url: {type: string, description: Given for a redirectUri if the provider has such a page.}
    WhoAmI:
      type: object
      required: [installationAdmin, roles]
      properties:
        principal: {type: string}
        authMethod: {title: AuthMethod, type: string, enum: [token, certificate]}
        groups: {type: array, items: {type: string}, description: Those that the OIDC token names.}
        installationAdmin: {type: boolean}
        roles: {type: object, additionalProperties: {$ref: '#/components/schemas/Role'}}
    Role: {type: string, enum: [VIEWER, ANALYST, DEVELOPER, ADMIN]}
    Grant:
      type: object
      description: It has a principal or a group.
      required: [role]
      properties:
        principal: {type: string, readOnly: true}
        group: {type: string, readOnly: true}
        role: {$ref: '#/components/schemas/Role'}
    Token:
      type: object
      required: [id, principal, description, createdBy, creationTimestamp]
      properties:
        id: {type: string}
        principal: {type: string}
        description: {type: string}
        createdBy: {type: string}
        creationTimestamp: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        token: {type: string}
    NewToken:
      type: object
      required: [principal]
      properties:
        principal: {type: string}
        description: {type: string, default: ''}
        expiresAt: {type: string, format: date-time}
    Secret:
      type: object
      x-kind: Secret
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {type: object, required: [data], properties: {data: {$ref: '#/components/schemas/Strings'}}}
        status: {type: object, readOnly: true, required: [version, environments], properties: {version: {type: string}, environments: {type: array, items: {type: string}}}}
    SecretMapping:
      type: object
      x-kind: EnvironmentSecretMapping
      required: [metadata, spec]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {type: object, required: [secretName], properties: {secretName: {type: string}}}
    KafkaConnection:
      type: object
      properties:
        connectionConfig: {$ref: '#/components/schemas/Strings'}
        connectionSecretId: {type: string, description: An environment needs a secret mapping of this name. The secret's data is added to connectionConfig.}
    KafkaAccess:
      type: object
      readOnly: true
      required: [environmentsWithAccess]
      properties:
        environmentsWithAccess: {type: array, items: {type: string}}
    KafkaCatalog:
      description: Only an installation admin sees its connectionConfig. With an empty srInstance it has no registry.
      type: object
      x-kind: KafkaCatalog
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec:
          type: object
          required: [srInstance]
          properties:
            srInstance: {$ref: '#/components/schemas/KafkaConnection'}
        status: {$ref: '#/components/schemas/KafkaAccess'}
    KafkaDatabase:
      description: Only an installation admin sees its connectionConfig.
      type: object
      x-kind: KafkaDatabase
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec:
          type: object
          required: [kafkaCluster]
          properties:
            kafkaCluster: {$ref: '#/components/schemas/KafkaConnection'}
            ddlEnvironments: {type: array, items: {type: string}, description: 'Those that may create, alter and drop its tables.'}
        status: {$ref: '#/components/schemas/KafkaAccess'}
    OpenCatalogList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            title: OpenCatalog
            type: object
            required: [name, hasRegistry, databases]
            properties:
              name: {type: string}
              hasRegistry: {type: boolean}
              databases:
                type: array
                items:
                  title: OpenDatabase
                  type: object
                  required: [name, ddlAllowed]
                  properties:
                    name: {type: string}
                    ddlAllowed: {type: boolean}
    TopicName:
      type: object
      required: [name]
      properties:
        name: {type: string}
    SubjectSchema:
      type: object
      required: [subject, version, id, type]
      properties:
        subject: {type: string}
        version: {type: integer}
        id: {type: integer}
        type: {title: SchemaType, type: string, enum: [AVRO, JSON, PROTOBUF]}
    UsedTopic:
      description: A topic as it was found. It has a key or a value only where the registry has that subject.
      type: object
      required: [database, name, topicId, partitions, compacted, defined]
      properties:
        database: {type: string, description: As in catalog.database.}
        name: {type: string}
        topicId: {type: string}
        partitions: {type: integer}
        compacted: {type: boolean}
        defined: {type: boolean, description: Whether CREATE TABLE or ALTER TABLE has described it.}
        written: {type: boolean, description: Whether the statement writes to it.}
        key: {$ref: '#/components/schemas/SubjectSchema'}
        value: {$ref: '#/components/schemas/SubjectSchema'}
    TopicTable:
      type: object
      x-kind: TopicTable
      required: [metadata, spec, status]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata: {$ref: '#/components/schemas/TopicName'}
        spec: {$ref: '#/components/schemas/TableSpec'}
        status:
          type: object
          required: [topic, usedBy]
          properties:
            topic: {$ref: '#/components/schemas/UsedTopic'}
            usedBy: {$ref: '#/components/schemas/UsedBy'}
    TableProposal:
      type: object
      required: [sql, sampled, notes]
      properties:
        sql: {type: string}
        sampled: {type: integer, description: How many records it is based on.}
        notes: {type: array, items: {type: string}}
    KafkaCatalogPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/KafkaCatalog'}}
    KafkaDatabasePage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/KafkaDatabase'}}
    TopicNamePage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/TopicName'}}
    Purge:
      type: object
      required: [name, version, checksum, revision, bytesRemoved]
      properties:
        name: {type: string}
        version: {type: integer}
        checksum: {type: string}
        revision: {type: integer, format: int64}
        bytesRemoved: {type: boolean, description: False while another version has the same bytes.}
    TokenPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Token'}}
    GrantPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Grant'}}
    SecretPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Secret'}}
    SecretMappingPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/SecretMapping'}}
    Page:
      type: object
      required: [pageable, metadata]
      properties:
        pageable: {$ref: '#/components/schemas/Pageable'}
        metadata: {$ref: '#/components/schemas/Total'}
    Pageable:
      type: object
      required: [page, size, sort]
      properties:
        page: {type: integer}
        size: {type: integer}
        sort:
          type: object
          required: [sorted, unsorted, empty]
          properties:
            sorted: {type: boolean}
            unsorted: {type: boolean}
            empty: {type: boolean}
    EnvironmentPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Environment'}}
    ComputePoolPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ComputePool'}}
    ArtifactPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Artifact'}}
    FunctionPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Function'}}
    TablePage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Table'}}
    ViewPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/View'}}
    Head:
      type: object
      required: [environment, revision, hash]
      properties:
        environment: {type: string}
        revision: {type: integer, format: int64}
        hash: {type: string}
    HeadList:
      type: object
      x-kind: HeadList
      required: [items]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Head'}}
    Snapshot:
      allOf: [{$ref: '#/components/schemas/Head'}]
      required: [objects]
      properties:
        objects: {type: array, items: {$ref: '#/components/schemas/SnapshotObject'}}
    SnapshotObject:
      allOf: [{$ref: '#/components/schemas/Reference'}]
      required: [revision, definition]
      properties:
        revision: {type: integer, format: int64, description: The one that last changed it.}
        definition: {type: object, description: The fields of its Avro record.}
    Difference:
      type: object
      required: [change, object]
      properties:
        change: {type: string, enum: [ADDED, REMOVED, CHANGED]}
        object: {$ref: '#/components/schemas/Reference'}
        before: {type: object}
        after: {type: object}
    Outcome:
      allOf: [{$ref: '#/components/schemas/Actor'}]
      required: [type, timestamp, accepted, revision]
      properties:
        commandId: {type: string}
        statement: {type: string, description: The name of a statement that was refused.}
        type: {type: string}
        timestamp: {type: string, format: date-time}
        accepted: {type: boolean}
        code: {type: string}
        message: {type: string}
        revision: {type: integer, format: int64}
        eventTypes: {type: array, items: {type: string}}
        statementUids: {type: array, items: {type: string}}
    StatementLineage:
      type: object
      required: [name, uid, phase, deleted, submitter, runs]
      properties:
        name: {type: string}
        uid: {type: string}
        phase: {$ref: '#/components/schemas/Phase'}
        sqlKind: {type: string}
        deleted: {type: boolean}
        submitter: {$ref: '#/components/schemas/Actor'}
        runs: {type: array, items: {$ref: '#/components/schemas/RunLineage'}}
    RunLineage:
      type: object
      required: [attempt, catalogRevision, artifacts]
      properties:
        attempt: {type: integer}
        statement: {type: string, description: 'The SQL that it ran. Only in the lineage of a statement.'}
        catalogRevision: {type: integer, format: int64}
        startedAt: {type: string, format: date-time}
        endedAt: {type: string, format: date-time}
        artifacts: {type: array, items: {$ref: '#/components/schemas/ArtifactLineage'}}
        dependencies: {type: array, items: {$ref: '#/components/schemas/DependencyLineage'}}
        topics: {type: array, items: {$ref: '#/components/schemas/UsedTopic'}}
    ArtifactLineage:
      allOf: [{$ref: '#/components/schemas/ResolvedArtifact'}]
      properties:
        uploaded: {$ref: '#/components/schemas/Authorship'}
    DependencyLineage:
      allOf: [{$ref: '#/components/schemas/Reference'}]
      properties:
        className: {type: string}
        artifacts: {type: array, items: {$ref: '#/components/schemas/ResolvedArtifact'}}
        defined: {$ref: '#/components/schemas/Authorship'}
    Authorship:
      allOf: [{$ref: '#/components/schemas/Actor'}]
      required: [revision, timestamp]
      properties:
        revision: {type: integer, format: int64}
        timestamp: {type: string, format: date-time}
    DifferencePage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items, from, to]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Difference'}}
        from: {type: integer, format: int64}
        to: {type: integer, format: int64}
    OutcomePage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Outcome'}}
    LineagePage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items, objects]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/StatementLineage'}}
        objects: {type: array, items: {$ref: '#/components/schemas/Reference'}}
    EventPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Event'}}
    StatementPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Statement'}}
    RunPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Run'}}
    SavepointPage:
      allOf: [{$ref: '#/components/schemas/Page'}]
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Savepoint'}}
