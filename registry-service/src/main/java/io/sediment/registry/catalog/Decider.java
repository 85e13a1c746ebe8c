package io.sediment.registry.catalog;

import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ApplyPolicy;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.CreateTable;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.DeleteProperties;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.LinkDatasets;
import io.sediment.schemas.log.RecordCommit;
import io.sediment.schemas.log.RecordFact;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.RegisterLayers;
import io.sediment.schemas.log.RenameEntry;
import io.sediment.schemas.log.SetProperties;
import io.sediment.schemas.log.SourceFailure;
import io.sediment.schemas.log.StartWatch;
import io.sediment.schemas.log.StopWatch;
import io.sediment.schemas.log.UnregisterLayers;
import java.util.List;

/** Decides commands. It only reads the store: the time and any new id arrive in the command. */
public final class Decider {
  private Decider() {}

  public static Decision decide(KeyValues store, Command command) {
    var decision = new Decision(store, command.getOrigin());
    if (decision.state().outcome(decision.request()).isPresent()) {
      return decision;
    }
    try {
      dispatch(decision, command.getAction());
    } catch (CatalogException refusal) {
      return new Decision(store, command.getOrigin())
          .conclude(nameOf(command), refusal.failure(), blamed(command, refusal.failure()));
    }
    return decision.conclude(nameOf(command), null, List.of());
  }

  /** A decision with one small event, which records the refusal. */
  public static Decision refuse(KeyValues store, Command command, Failure failure) {
    return new Decision(store, command.getOrigin()).conclude(nameOf(command), failure, List.of());
  }

  private static void dispatch(Decision decision, Object action) {
    var entries = new EntryDecider(decision);
    if (action instanceof RegisterLayers register) {
      new RegistrationDecider(decision, entries.resolve(register.getTarget()), register).decide();
    } else if (action instanceof UnregisterLayers unregister) {
      UnregistrationDecider.decide(decision, entries.resolve(unregister.getTarget()), unregister);
    } else if (action instanceof CreateDataset create) {
      entries.create(create);
    } else if (action instanceof CreateTable create) {
      entries.create(create);
    } else if (action instanceof RecordCommit report) {
      CommitRecorder.record(decision, report);
    } else if (action instanceof RenameEntry rename) {
      entries.rename(rename);
    } else if (action instanceof DeleteEntry delete) {
      entries.delete(delete);
    } else if (action instanceof LinkDatasets link) {
      entries.link(link);
    } else if (action instanceof ApplyPolicy apply) {
      entries.applyPolicy(apply);
    } else if (action instanceof SetProperties set) {
      new PropertiesDecider(decision, entries.requireDataset(set.getEntry())).set(set);
    } else if (action instanceof DeleteProperties delete) {
      new PropertiesDecider(decision, entries.requireDataset(delete.getEntry())).delete(delete);
    } else if (action instanceof StartWatch start) {
      WatchDecider.start(decision, entries.resolve(start.getTarget()), start);
    } else if (action instanceof StopWatch stop) {
      WatchDecider.stop(decision, stop);
    } else if (action instanceof RecordFact fact) {
      decision.emit(fact.getFact());
    } else if (action instanceof Refuse refuse) {
      throw new CatalogException(refuse.getError());
    } else {
      throw new IllegalStateException("No decider for " + action.getClass().getSimpleName());
    }
  }

  /** A request about one file says which, since a watch has nothing else to go by. */
  private static List<SourceFailure> blamed(Command command, Failure failure) {
    if (command.getAction() instanceof RegisterLayers register
        && register.getLayers().stream().map(Layer::getFile).distinct().count() == 1) {
      Layer layer = register.getLayers().get(0);
      return List.of(new SourceFailure(layer.getFile().getPath(), "", "", failure));
    }
    return command.getAction() instanceof Refuse refuse ? refuse.getFailures() : List.of();
  }

  private static String nameOf(Command command) {
    return command.getAction() instanceof Refuse refuse
        ? refuse.getAction()
        : command.getAction().getClass().getSimpleName();
  }
}
