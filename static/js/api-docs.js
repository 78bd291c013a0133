const root = document.documentElement;
const followTheme = () => root.classList.toggle("dark-mode", root.dataset.bsTheme === "dark");
new MutationObserver(followTheme).observe(root, { attributeFilter: ["data-bs-theme"] });
followTheme();

// @ts-expect-error Swagger UI is a classic script, without types.
SwaggerUIBundle({
  dom_id: "#reference",
  url: document.getElementById("reference")?.dataset.schema,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
  /** @param {{headers: Record<string, string>}} request */
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ?? "";
    return request;
  },
});
