# frozen_string_literal: true

module FlakewardAdapter
  # Runs only the examples that flakeward has selected.
  module Rerun
    class << self
      # @param selection [String] the contents of select.json
      # @return [void]
      def attach(selection)
        tests = Answers.objects(selection).select { |test| test['runner'] == 'rspec' }
        @ids = tests.group_by { |test| real(test['file']) }.transform_values { |same| same.map { |test| test['id'] } }
        ENV['RSPEC_RETRY_RETRY_COUNT'] = '1' # rspec-retry counts the first attempt.
        narrow(RSpec.configuration)
      end

      # @param file [String]
      # @return [Array<String>] the ids that are selected in it
      def ids_in(file)
        @ids.fetch(real(file), [])
      end

      private

      # @param configuration [RSpec::Core::Configuration]
      # @return [void]
      def narrow(configuration)
        configuration.singleton_class.prepend(Configuration)
        configuration.filter_manager.singleton_class.prepend(FilterManager)
        configuration.formatter_loader.singleton_class.prepend(FormatterLoader)
      end

      # @param file [String]
      # @return [String]
      def real(file)
        Text.utf8(File.exist?(file) ? File.realpath(file) : file)
      end
    end

    # Loads no other spec file, and turns off what is meant for a whole run.
    module Configuration
      # @return [Array<String>]
      def files_to_run
        super.reject { |file| Rerun.ids_in(file).empty? }
      end

      # @return [void]
      def load_spec_files
        force(fail_fast: false, fail_if_no_examples: false)
        super
        SimpleCov.external_at_exit = true if defined?(SimpleCov.external_at_exit)
      end
    end

    # Adds the selection to the user's own filters.
    module FilterManager
      # @param examples [Array<RSpec::Core::Example>] of one group
      # @return [Array<RSpec::Core::Example>]
      def prune(examples)
        kept = super
        # A group that an example defines and runs is that example's business.
        return kept if kept.empty? || RSpec.current_example

        names = FlakewardAdapter.names
        ids = Rerun.ids_in(FlakewardAdapter.file(kept.first.example_group))
        kept.select { |example| ids.include?(names.id(example)) }
      end
    end

    # Leaves the first run's report files as they are.
    module FormatterLoader
      # @param formatter [Object]
      # @param outputs [Array<IO, String, Pathname>]
      # @return [void]
      def add(formatter, *outputs)
        super if outputs.all? { |output| output.respond_to?(:puts) }
      end
    end
  end
end
