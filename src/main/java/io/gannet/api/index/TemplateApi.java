package io.gannet.api.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.SettingsView;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.IndexDefinition;
import io.gannet.cluster.state.Template;
import io.gannet.cluster.state.Template.Kind;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Wildcards;
import io.gannet.security.Privilege;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The operations on one kind of template. The kinds differ in their paths and their envelopes. */
public final class TemplateApi {
  private final Admin admin;
  private final Kind kind;
  private final String noun;

  public TemplateApi(Admin admin, Kind kind) {
    this.admin = admin;
    this.kind = kind;
    this.noun =
        switch (kind) {
          case INDEX -> "index_template";
          case COMPONENT -> "component_template";
          case LEGACY -> "template";
        };
  }

  public List<Operation> operations() {
    String path = "/_" + noun + "/{name}";
    Operation put =
        admin
            .changing(name("put"), Privilege.MANAGE_CLUSTER, (request, _) -> put(request))
            .at("PUT,POST", path)
            .taking("create", "cause")
            .withBody();
    List<Operation> operations = new ArrayList<>();
    operations.add(kind == Kind.LEGACY ? put.taking("order") : put);
    operations.add(
        admin
            .reading(name("get"), Privilege.MONITOR_CLUSTER, this::get)
            .at("GET", "/_" + noun, path)
            .taking("flat_settings", "include_defaults"));
    operations.add(
        admin
            .reading(
                name("exists"),
                Privilege.MONITOR_CLUSTER,
                (request, state) -> Response.exists(!matching(request, state).isEmpty()).now())
            .at("HEAD", path)
            .taking("flat_settings"));
    operations.add(
        admin.changing(name("delete"), Privilege.MANAGE_CLUSTER, this::delete).at("DELETE", path));
    if (kind == Kind.INDEX) {
      operations.add(
          admin
              .reading(
                  "indices.simulate_index_template",
                  Privilege.MONITOR_CLUSTER,
                  TemplateApi::simulate)
              .at("POST", "/_index_template/_simulate_index/{name}"));
    }
    return operations;
  }

  private String name(String verb) {
    return (kind == Kind.COMPONENT ? "cluster." : "indices.") + verb + "_" + noun;
  }

  private CompletableFuture<Response> put(Request request) {
    if (!(request.json() instanceof ObjectNode body)) {
      throw GannetException.validation("a template is required as the request's body");
    }
    JsonNode order = request.parameters().node("order");
    if (order != null) {
      body.putIfAbsent("order", order);
    }
    AliasFilters.checkAll((kind == Kind.LEGACY ? body : body.path("template")).path("aliases"));
    String name = request.parameters().requiredString("name");
    boolean create = request.parameters().bool("create", false);
    return admin.acknowledge(request, new Command.PutTemplate(kind, name, body, create));
  }

  private CompletableFuture<Response> get(Request request, ClusterState state) {
    List<Template> templates = matching(request, state);
    String name = request.parameters().string("name");
    boolean missing = name != null && templates.isEmpty();
    ObjectNode answer = Json.object();
    if (kind == Kind.LEGACY) {
      for (Template template : templates) {
        answer.putObject(template.name()).setAll(template.properties());
        answer.withObjectProperty(template.name()).setAll(content(request, template.content()));
      }
    } else if (name != null && missing && !Wildcards.isPattern(name)) {
      String reason = noun.replace('_', ' ') + " matching [" + name + "] not found";
      throw GannetException.notFound(reason);
    } else {
      var list = answer.putArray(noun + "s");
      for (Template template : templates) {
        ObjectNode json = list.addObject().put("name", template.name()).putObject(noun);
        json.setAll(template.properties());
        ObjectNode content = content(request, template.content());
        content.properties().removeIf(part -> part.getValue().isEmpty());
        if (kind == Kind.COMPONENT || !content.isEmpty()) {
          json.set("template", content);
        }
      }
    }
    return Response.json(missing ? 404 : 200, Json.bytes(answer)).now();
  }

  private CompletableFuture<Response> delete(Request request, ClusterState state) {
    String name = request.parameters().requiredString("name");
    List<String> names = matching(request, state).stream().map(Template::name).toList();
    if (request.parameters().commaList("name").isEmpty()
        || (names.isEmpty() && !name.equals("*"))) {
      throw new GannetException(
          404,
          kind == Kind.COMPONENT
              ? "resource_not_found_exception"
              : "index_template_missing_exception",
          noun + " [" + name + "] missing");
    }
    return admin.acknowledge(request, new Command.DeleteTemplates(kind, names));
  }

  private static CompletableFuture<Response> simulate(Request request, ClusterState state) {
    String index = request.parameters().requiredString("name");
    ObjectNode answer = Json.object();
    if (state.templates().winnerFor(index) != null) {
      answer.set("template", content(request, state.templates().definitionFor(index)));
    }
    return Response.ok(answer).now();
  }

  private List<Template> matching(Request request, ClusterState state) {
    List<String> names = request.parameters().commaList("name");
    return state.templates().of(kind).stream()
        .filter(template -> names.isEmpty() || Wildcards.matchesAny(names, template.name()))
        .toList();
  }

  private static ObjectNode content(Request request, IndexDefinition definition) {
    ObjectNode json = Json.object();
    json.set("settings", SettingsView.of(request, definition.settings()));
    json.set("mappings", definition.mappings());
    return json.set("aliases", IndexDefinition.toJson(definition.aliases()));
  }
}
