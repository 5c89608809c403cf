AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Factkeep, long-term memory for AI agents

Globals:
  Function:
    Runtime: python3.13
    CodeUri: functions/
    Timeout: 29

Resources:
  HealthGet:
    Type: AWS::Serverless::Function
    Properties:
      Handler: health.get.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/v1/health"}}

  DocsOpenapi:
    Type: AWS::Serverless::Function
    Properties:
      Handler: docs.openapi.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/openapi.json"}}

  DocsPage:
    Type: AWS::Serverless::Function
    Properties:
      Handler: docs.page.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/docs"}}

  DocsAsset:
    Type: AWS::Serverless::Function
    Properties:
      Handler: docs.asset.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/docs/{asset}"}}

  ConsolePage:
    Type: AWS::Serverless::Function
    Properties:
      Handler: console.page.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/console"}}

  ConsoleAsset:
    Type: AWS::Serverless::Function
    Properties:
      Handler: console.asset.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/console/{asset}"}}

  SidecarAdd:
    Type: AWS::Serverless::Function
    Properties:
      Handler: sidecar.add.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/add"}}

  SidecarList:
    Type: AWS::Serverless::Function
    Properties:
      Handler: sidecar.list.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/v1/memories"}}

  SidecarGet:
    Type: AWS::Serverless::Function
    Properties:
      Handler: sidecar.get.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/v1/memory/{memory_id}"}}

  SidecarGetText:
    Type: AWS::Serverless::Function
    Properties:
      Handler: sidecar.get_text.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/memory/{memory_id}/hydrate"}}

  SearchSidecar:
    Type: AWS::Serverless::Function
    Properties:
      Handler: search.sidecar.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/search"}}

  SearchKnowledge:
    Type: AWS::Serverless::Function
    Properties:
      Handler: search.knowledge.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/knowledge/search"}}

  VectorIndexRebuild:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vector_index.rebuild.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/vector-index/rebuild"}}

  VectorIndexStatus:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vector_index.status.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/v1/vector-index/status"}}

  VectorIndexClear:
    Type: AWS::Serverless::Function
    Properties:
      Handler: vector_index.clear.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: DELETE, Path: "/v1/vector-index"}}

  SwapHydrate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: swap.hydrate.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/hydrate"}}

  SwapSnapshot:
    Type: AWS::Serverless::Function
    Properties:
      Handler: swap.snapshot.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/snapshot"}}

  HandoffPrepare:
    Type: AWS::Serverless::Function
    Properties:
      Handler: handoff.prepare.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/handoff/prepare"}}

  HandoffVerify:
    Type: AWS::Serverless::Function
    Properties:
      Handler: handoff.verify.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/handoff/verify"}}

  HandoffInspect:
    Type: AWS::Serverless::Function
    Properties:
      Handler: handoff.inspect.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/v1/handoff/inspect"}}

  HandoffHydrate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: handoff.hydrate.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/v1/handoff/hydrate"}}

  MemoriesCreate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.create.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/memories"}}

  MemoriesList:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.list.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memories"}}

  MemoriesGet:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.get.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memories/{memory_id}"}}

  MemoriesUpdate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.update.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: PUT, Path: "/api/v1/memories/{memory_id}"}}

  MemoriesDelete:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.delete.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: DELETE, Path: "/api/v1/memories/{memory_id}"}}

  MemoriesRetract:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.retract.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/memories/{memory_id}/retract"}}

  MemoriesAssertions:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.assertions.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memories/{memory_id}/assertions"}}

  MemoriesGetTags:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.get_tags.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memories/{memory_id}/tags"}}

  MemoriesReplaceTags:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.replace_tags.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: PUT, Path: "/api/v1/memories/{memory_id}/tags"}}

  MemoriesMergeTags:
    Type: AWS::Serverless::Function
    Properties:
      Handler: memories.merge_tags.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: PATCH, Path: "/api/v1/memories/{memory_id}/tags"}}

  StoresCreate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.create.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/memory-stores"}}

  StoresList:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.list.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memory-stores"}}

  StoresGet:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.get.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memory-stores/{memory_store_id}"}}

  StoresUpdate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.update.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: PUT, Path: "/api/v1/memory-stores/{memory_store_id}"}}

  StoresDelete:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.delete.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: DELETE, Path: "/api/v1/memory-stores/{memory_store_id}"}}

  StoresAssertions:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.assertions.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memory-stores/{memory_store_id}/assertions"}}

  StoresExport:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.export.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memory-stores/{memory_store_id}/export"}}

  StoresGetTags:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.get_tags.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/memory-stores/{memory_store_id}/tags"}}

  StoresReplaceTags:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.replace_tags.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: PUT, Path: "/api/v1/memory-stores/{memory_store_id}/tags"}}

  StoresMergeTags:
    Type: AWS::Serverless::Function
    Properties:
      Handler: stores.merge_tags.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: PATCH, Path: "/api/v1/memory-stores/{memory_store_id}/tags"}}

  ProjectsCreate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: projects.create.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/projects"}}

  ProjectsList:
    Type: AWS::Serverless::Function
    Properties:
      Handler: projects.list.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/projects"}}

  ProjectsGet:
    Type: AWS::Serverless::Function
    Properties:
      Handler: projects.get.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/projects/{project_id}"}}

  ProjectsUpdate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: projects.update.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: PATCH, Path: "/api/v1/projects/{project_id}"}}

  ProjectsDelete:
    Type: AWS::Serverless::Function
    Properties:
      Handler: projects.delete.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: DELETE, Path: "/api/v1/projects/{project_id}"}}

  ApiKeysCreate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: api_keys.create.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/api-keys"}}

  ApiKeysList:
    Type: AWS::Serverless::Function
    Properties:
      Handler: api_keys.list.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/api-keys"}}

  ApiKeysDelete:
    Type: AWS::Serverless::Function
    Properties:
      Handler: api_keys.delete.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: DELETE, Path: "/api/v1/api-keys/{api_key_id}"}}

  TokensCreate:
    Type: AWS::Serverless::Function
    Properties:
      Handler: tokens.create.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/tokens"}}

  FilesList:
    Type: AWS::Serverless::Function
    Properties:
      Handler: files.list.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/files"}}

  FilesUpload:
    Type: AWS::Serverless::Function
    Properties:
      Handler: files.upload.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/files/uploads"}}

  FilesDownload:
    Type: AWS::Serverless::Function
    Properties:
      Handler: files.download.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/files/downloads"}}

  FilesDelete:
    Type: AWS::Serverless::Function
    Properties:
      Handler: files.delete.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: DELETE, Path: "/api/v1/files"}}

  JobsList:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.list.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/jobs"}}

  JobsGet:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.get.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: GET, Path: "/api/v1/jobs/{job_id}"}}

  JobsResume:
    Type: AWS::Serverless::Function
    Properties:
      Handler: jobs.resume.handler
      Events:
        Http: {Type: HttpApi, Properties: {Method: POST, Path: "/api/v1/jobs/{job_id}/resume"}}
